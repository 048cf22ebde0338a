// Our settings, under our entry on DSH's Plugins page.
import { type FormEvent, useEffect, useId, useState } from 'react'
import type { SettingGroup, Settings, SettingValues } from '../../../plugin-host/protocol/settings.ts'
import type { ClientAdapter } from '../adapter.ts'
import { ask, reasonOf, useAction, useTexts } from '../hooks.ts'
import { type Field, FIELDS } from './fields.ts'

const TEXTS = {
  en: { editTool: 'Edit tool', checkpoints: 'Checkpoints for Undo', save: 'Save', saved: 'Saved' },
  zh: { editTool: '编辑工具', checkpoints: '用于撤销的检查点', save: '保存', saved: '已保存' },
}

interface RowProps {
  dsh: ClientAdapter
  field: Field
  value: SettingValues[string] | undefined
  onChange: (value: SettingValues[string]) => void
}

function Row({ dsh, field, value, onChange }: RowProps) {
  const [label, hint] = useTexts(dsh, field)
  const id = useId()
  const common = { id, 'aria-describedby': `${id}-hint` }
  const { choices, number } = field
  return (
    <div className="forge-setting">
      <label htmlFor={id}>{label}</label>
      <p id={`${id}-hint`}>{hint}</p>
      {choices ? (
        <select {...common} value={String(value)} onChange={({ target }) => onChange(target.value)}>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : number ? (
        <input
          {...common}
          type="number"
          required
          step="any"
          min={number.min}
          max={number.max}
          defaultValue={Number(value) / number.unit}
          onChange={({ target }) => onChange(Math.round(target.valueAsNumber * number.unit))}
        />
      ) : (
        <input
          {...common}
          type="checkbox"
          role="switch"
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      )}
    </div>
  )
}

function GroupForm({ dsh, group, initial }: { dsh: ClientAdapter; group: SettingGroup; initial: SettingValues }) {
  const texts = useTexts(dsh, TEXTS)
  const [saved, setSaved] = useState(initial)
  const [values, setValues] = useState(initial)
  const { busy, failure, run } = useAction()
  const changes = Object.entries(values).filter(([name, value]) => value !== saved[name])

  function save(event: FormEvent) {
    event.preventDefault()
    run(() => ask(dsh, 'settings.set', { group, values: Object.fromEntries(changes) }).then(() => setSaved(values)))
  }
  return (
    <form className="forge-settings" aria-label={texts[group]} onSubmit={save}>
      <h3>{texts[group]}</h3>
      {FIELDS[group].map((field) => (
        <Row
          key={field.name}
          dsh={dsh}
          field={field}
          value={values[field.name]}
          onChange={(value) => setValues({ ...values, [field.name]: value })}
        />
      ))}
      <footer>
        <span role="status" data-failed={Boolean(failure)}>
          {failure ?? (saved !== initial && !changes.length && texts.saved)}
        </span>
        <button disabled={busy || !changes.length}>{texts.save}</button>
      </footer>
    </form>
  )
}

export function SettingsForms({ dsh }: { dsh: ClientAdapter }) {
  const [settings, setSettings] = useState<Settings | string>({})
  useEffect(() => void ask(dsh, 'settings.get', {}).catch(reasonOf).then(setSettings), [dsh])
  if (typeof settings === 'string') return <p className="forge-failure">{settings}</p>
  return (Object.keys(FIELDS) as SettingGroup[]).map(
    (group) => settings[group] && <GroupForm key={group} dsh={dsh} group={group} initial={settings[group]} />,
  )
}
