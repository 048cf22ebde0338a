// Keys and tokens that their own shape gives away.
import type { SecretKind } from '../../api/share.ts'
import type { Report } from './found.ts'

/** Tried on long unbroken words only. They add the providers that secretlint lacks, and keys of other lengths. */
const WORD_RULES: [SecretKind, RegExp][] = [
  [
    'key',
    /sk-[\da-f]{32}(?![\w-])|(?<![A-Za-z])(?:sk|xai|pplx|tvly|nvapi|csk)-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20})[\w-]{16,}/g,
  ],
  [
    'key',
    /AIza[\w-]{30,}|(?:AKIA|ASIA)[A-Z\d]{16}|\b(?:LTAI|AKID|AKLT)[A-Za-z\d]{12,}|\b[\da-f]{32}\.[A-Za-z\d]{16}\b/g,
  ],
  [
    'token',
    /(?:gh[pousr]|github_pat|hf|npm|whsec|gsk|r8)_(?=\w{0,200}[\dA-Z])[A-Za-z\d]{20}\w*|(?:glpat|xox[a-z]|pypi)-[\w-]{16,}/g,
  ],
  ['token', /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w.-]*[\w-]|ya29\.[\w.-]{20,}|\b\d{8,10}:AA[\w-]{30,}/g],
  [
    'key',
    /\b(?:[sr]k_(?:live_|test_)?|do[opr]_v1_|sbp_|ntn_|hv[sb]\.|GOCSPX-|AGE-SECRET-KEY-|ATATT|tskey-[a-z]+-)(?=[\w-]{0,200}\d)[A-Za-z\d]{16}[\w=-]*/g,
  ],
  // Sentry, GitLab, Pinecone, LangSmith, Supabase, Vercel, Netlify, Doppler, Postman, Grafana, Square, Jina, Baidu.
  [
    'token',
    /(?<![\w-])(?:sntry[su]_|gl(?:rt|dt|ptt|cbt)-|pcsk_|lsv2_(?:pt|sk)_|sb_secret_|vercel_blob_rw_|nfp_|dp\.(?:st|pt|sa)\.(?:\w{1,35}\.)?|PMAK-|gl(?:sa|c)_|sq0(?:atp|csp)-|jina_|bce-v3\/ALTAK-)(?=[\w-]{0,200}\d)(?=[\w-]{0,60}[A-Za-z\d]{16})[\w+/=-]{20,}/g,
  ],
  // Short prefixes need the exact length: Fireworks, Dify, Resend, Firecrawl. Then Google's refresh tokens.
  [
    'key',
    /(?<![\w/-])(?:(?:fw_|app-|re_[A-Za-z\d]{8}_)(?=[a-z\d]*[A-Z])(?=[A-Za-z]*\d)[A-Za-z\d]{24}|fc-[\da-f]{32}|1\/\/0[\w-]{40,})(?![\w-]|\.\w)/g,
  ],
  // ModelScope, then Mailgun's two forms.
  [
    'key',
    /(?<![\w-])(?:ms-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|key-(?=[a-z]{0,31}\d)[a-z\d]{32}|[\da-f]{32}(?:-[\da-f]{8}){2})(?![\w-])/g,
  ],
  ['token', /(?<=\/api\/webhooks\/\d{1,20}\/|\/bot\/v2\/hook\/)[\w-]{30,}/g],
]

export function findInWords(words: string, report: Report) {
  for (const [kind, rule] of WORD_RULES) for (const [value] of words.matchAll(rule)) report({ kind, value })
}
