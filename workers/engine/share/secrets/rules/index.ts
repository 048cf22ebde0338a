import type { Rule } from '../rule.ts'
import { BESIDE_LOGIN, MADE_UP } from './chosen.ts'
import { HOMES } from './homes.ts'
import { ADDRESS, COMMAND } from './logins.ts'
import { NAMED } from './named.ts'
import { PRIVATE_KEY } from './private-keys.ts'
import { RANDOM } from './random.ts'
import { ANSWER, ENVIRONMENT, SECRET_FILE } from './secret-files.ts'
import { AUTHORIZATION, COOKIE, KEY_BYTES, PROVIDER_KEY, SEED_PHRASE, SIGNED } from './shapes.ts'
import { SQL_ROWS, TABLE } from './tables.ts'

const BY_SHAPE_OR_NAME = [PRIVATE_KEY, PROVIDER_KEY, SIGNED, AUTHORIZATION, COOKIE, ADDRESS, COMMAND, HOMES, NAMED]
const IN_LISTS = [TABLE, SQL_ROWS, SEED_PHRASE, KEY_BYTES]
const IN_DOUBT = [ANSWER, ENVIRONMENT, SECRET_FILE, MADE_UP, BESIDE_LOGIN, RANDOM]

/** The surest come first: what one rule has found, no later one reports again. */
export const RULES: Rule[] = [...BY_SHAPE_OR_NAME, ...IN_LISTS, ...IN_DOUBT]
