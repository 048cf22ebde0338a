import type { ComponentType } from 'react'
import { Guard, guarded } from '../../Guard.tsx'
import type { Context } from './api.ts'

/** Adds a component to one of DSH's slots, whenever that slot exists. */
export function fillSlot<Props>({ slots }: Context, name: string, options: object, Component: ComponentType<Props>) {
  const Guarded = (props: Props & object) => (
    <Guard>
      <Component {...props} />
    </Guard>
  )
  slots.inject(name, () => guarded(() => slots.register({ name, ...options }, Guarded)))
}
