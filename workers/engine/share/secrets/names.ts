// What the name of a variable, a field or a column says about its value.
import type { SecretKind } from '../../api/share.ts'
import { remembered } from './words.ts'

export const FOREIGN_PASSWORD = 'passwort|kennwort|contraseña|senha|mot de passe|пароль|パスワード|비밀번호'

/** Every telling name holds one of these. */
export const NAME_CUES =
  `key secret token pass pwd _pw pw: pw= .pw auth cred salt _pat pin otp cvv cvc code sess sid csrf xsrf
  psk _ak _sk ak= sk= cookie mnemonic phrase pepper community 密码 口令 密钥 秘钥 令牌 验证码 授权码 提取码 密碼`.split(
    /\s+/,
  )
export const HAS_NAME_CUE = new RegExp(NAME_CUES.join('|').replace('.', '\\.'), 'i')

export interface Meaning {
  kind: SecretKind
  /** What its value must be like, where the name has harmless uses too. */
  shape?: RegExp
}

const SOME_DIGIT = /^(?=.*\d)(?=.*[a-z])\S{6,}$|^\d{6,}$/i
/** Tried in order, on a name's words joined by `_`. */
const MEANINGS: [RegExp, Meaning][] = [
  [
    /(pass_?(wor[dt]|wd|phrase|code)s?|(^|_)(?!by|com|sur|[a-z]*(er|i|al|h|ow)pass)[a-z]{0,8}(pass|pwd|pw|psk)|(user|wifi|master)pass|masterauth|authtok|mnemonic|(seed|recovery)_phrase|密[码碼]|口令|授权码)(_hash|_?\d|_(prod|dev|test|staging|old|new|plain|value|b64))?$/,
    { kind: 'password' },
  ],
  [
    /(secrets?|secret_?key(_[a-z]+)?|(api|access|private|preshared|unseal|signing|encryption|master|license|app|account|auth|subscription|openai|deepseek)_?keys?|_salt|pepper|密钥|秘钥)(_?\d|_(prod|dev|test|staging|value|data))?$/,
    { kind: 'key' },
  ],
  [
    /((api|access|auth|refresh|bearer|bot|session|admin|secret|private|root|github|gitlab|npm)_?tokens?(_[a-z]+)?|令牌)$/,
    { kind: 'token' },
  ],
  [
    /(^|_)(pin(_?(code|number))?|[th]?otp(_code)?|(verification|security|access|recovery|backup|mfa|2fa|auth|sms|unlock|door)_code)$|验证码$/,
    { kind: 'password', shape: /^\d{4,12}(\.0)?$/ },
  ],
  [/(^|_)cv[vc]2?$/, { kind: 'password', shape: /^\d{3,4}$/ }],
  [/(snmp\w*|r[ow])_?community$/, { kind: 'password' }],
  [
    /(^|_)(\w{0,3}sess(ion)?_?(id|key)|sid|[cx]srf|cookies?)$/,
    { kind: 'token', shape: /^(?!.*session|S-1-|\d{4}-\d\d-|[a-z]+[-_]?\d{1,2}$)(?=.*\d)\w[\w%+/.:-]{4,}=*$/i },
  ],
  [/^token$/, { kind: 'token', shape: /^(?=.*\d)(?=.*[A-Za-z])\S{5,}$|^[a-z]{16,}$|^\d{7,}$/ }],
  [
    /(^|_)(creds|credentials?)$/,
    { kind: 'token', shape: /^(?=.*\d)(?=.*[A-Za-z])\S{5,}$|^[a-z]{16,}$|^[\w.@-]+:[^\s:/]{6,}$/ },
  ],
  [
    /token(s|_?\d)?$|(^|_)(auth|authorization|auth_header)$/,
    { kind: 'token', shape: /^(?=.*\d)(?=.*[A-Za-z])\S{5,}$|^[a-z]{16,}$/ },
  ],
  [/(^|_)(password|passwd|secret)_/, { kind: 'password', shape: SOME_DIGIT }],
  [
    /(^|_)key$|提取码$/,
    { kind: 'key', shape: /^(?!.*[a-z]{5}.*[a-z]{5})(?=.*[a-z][A-Z\d])(?=.*[A-Z])(?=.*\d[A-Za-z])[A-Za-z\d]{8,}$/ },
  ],
  [/(^|_)(ak|sk)$|[a-z]_pat$/, { kind: 'key', shape: SOME_DIGIT }],
]
/** These name a switch, a bound, or something about a secret. */
const NO_SECRET =
  /(^|_)(is|has|use|show|hide|allow|requires?|enable|disable|skip|no|empty|random|ask|needs?|remember|save|min|max|num|per|eos|bos|pad|err|error|forgot|invalid|existing|dsh|first|second|last|next|render|tests?(?=_pass$))_(?!.*(?:secret|api_key)$)|_(file|path|dir|ur[il]|name|type|len(gth)?|size|count|ttl|expir\w+|timeout|env|var|field|label|hint|message|policy|pattern|regex|at|days|algorithm|version|encryption(?<=password_encryption)|method|format|ref|arn)$/

export const isVariable = (name: string) => /^[A-Z_][A-Z\d_]*$/.test(name)

export const meaningOf = remembered((name): Meaning | undefined => {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[. -]+/g, '_')
    .toLowerCase()
  if (NO_SECRET.test(words)) return undefined
  const meaning = MEANINGS.find(([pattern]) => pattern.test(words))?.[1]
  if (!isVariable(name) || !/(?<!PUBLIC|PRIMARY|SORT|CACHE|STORAGE)_(KEY|TOKEN)(_\d+)?$/.test(name)) return meaning
  // A constant in code is often named so, and holds the name of something.
  return meaning && !meaning.shape ? meaning : { kind: name.includes('TOKEN') ? 'token' : 'key', shape: SOME_DIGIT }
})
