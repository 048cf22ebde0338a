// Home folders, which give a user's name away.
import type { Report } from './found.ts'
import { firstGroup, type Rule } from './rules.ts'

const NAME = String.raw`[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}(?<!\.)`
/** After `../home/`, these are a project's own files. */
const PROJECT_PART = String.raw`(?:index|components?|pages?|views?|assets|images|styles|hooks|widgets)\b|[\w-]{1,64}\.[a-z]{1,5}(?![\w/])`
const HOME = new RegExp(
  [
    String.raw`(?:(?<![\w.@\]])|(?<=(?<!\S)-[IL]|/@fs|://file|/Volumes/Data))((?:/(?:mnt|cygdrive)/[a-z]|/[a-z]|(?:/mnt)?/(?:var|usr|export|data\d?|nfs|net|srv|scratch|local|share|gpfs|lustre|volume\d))?/(?:Users/\p{Lu}\p{Ll}{1,30} \p{Lu}\p{Ll}{1,30}(?=/)|(?:home|Users)/${NAME})|(?<!<)/root(?![\w.-]))`,
    String.raw`((?:\b[A-Za-z]:[/\\][Uu]sers|[A-Za-z]:[/\\](?:Users|Documents and Settings)|\\wsl[$.\w]{1,10}\\${NAME}\\home)[/\\](?:${NAME}(?:[ ']${NAME}){1,3}(?=[/\\])|${NAME}))`,
    String.raw`(?<=\.\.)(?<!(?:from|import|require)[ (]{1,2}["'][./]{1,60})(/(?:home|Users)/(?!${PROJECT_PART})${NAME})`,
    String.raw`(?<![\w:\\])(\\Users\\(?:${NAME}(?:[ ']${NAME}){1,3}(?=\\)|${NAME}))`,
    String.raw`\b(?:DSH_HOME|HOME|USERPROFILE)=((?:[A-Za-z]:)?(?:[/\\]${NAME}){2,20})`,
    String.raw`(?<![^\s"'=])((?:/${NAME}){2,20})/\.dsh\b`,
    String.raw`(?:(?<=\b(?:cd|ls|echo) )|(?<![\w~.\\-])(?<!\S/)(?<!(?:from|import|use|require|url)[ (]{1,2}["']?)(?=~[\w.-]{1,32}/))(~[a-z_][a-z\d_.-]{1,31})(?<!\.)`,
  ].join('|'),
  'dgu',
)

/** Pages of a site, and folders that are nobody's. */
const NO_USER =
  /[/\\](?:dashboard|index|settings|profile|account|about|contact|login|logout|feed|search|overview|list|details?|create|edit|delete|new|me|shared|public|default|linuxbrew|\d{1,4}|\w+\.(?:html?|vue|[jt]sx?|php|aspx?|css|png|svg))$|^~(?:src|components|assets|lib|utils|styles|types)$/i
/** What a route follows in code or in a server's log. */
const BEFORE_ROUTE =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE) |\b(?:href|to|action)=["']|(?:\b(?:app|router|api|axios|history|http)\.(?:get|post|put|patch|delete|use|route|push|replace)|\b(?:navigate|redirect|fetch|[A-Z][a-z]+Mapping))\(["'`])$/
/** A path to a file or to a hidden folder is no route, wherever it stands. */
const REST_OF_ROUTE = /^[\w/:{}$-]*(?:["'`?# ]|$)/
const CONTEXT_CHARS = 40

function findInLine(line: string, report: Report) {
  for (const match of line.matchAll(HOME)) {
    const [value, at] = firstGroup(match)
    const isRoute =
      BEFORE_ROUTE.test(line.slice(Math.max(0, at - CONTEXT_CHARS), at)) && REST_OF_ROUTE.test(line.slice(at, at + 200))
    if (!isRoute && !NO_USER.test(value)) report({ kind: 'home', value })
  }
}

export const HOMES: Rule = {
  cues: [
    ...['/home', '\\home', '/users', '\\users', '\\Documents and', '/root', 'HOME=', 'USERPROFILE=', '/.dsh'],
    ...Array.from('abcdefghijklmnopqrstuvwxyz_', (initial) => `~${initial}`),
  ],
  find(text, places, report) {
    let end = 0
    for (const at of places) {
      if (at < end) continue
      end = text.indexOf('\n', at) + 1 || text.length
      findInLine(text.slice(text.lastIndexOf('\n', at) + 1, end), report)
    }
  },
}
