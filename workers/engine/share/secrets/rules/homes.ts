// Home folders, which give a user's name away.
import { firstGroup, type Rule } from '../rule.ts'

/** As ranges: with `\p{L}` the pattern below takes a tenth of a second to compile. */
const LETTER = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`
const NAME = String.raw`[${LETTER}][${LETTER}.@-]{0,63}(?<!\.)`
/** After `../home/`, these are a project's own files. */
const PROJECT_PART = String.raw`(?:index|components?|pages?|views?|assets|images|styles|hooks|widgets)\b|[\w-]{1,64}\.[a-z]{1,5}(?![\w/])`
const HOME = new RegExp(
  [
    String.raw`(?:(?<![\w.@\]])|(?<=(?<!\S)-[IL]|/@fs|://file|/Volumes/Data))((?:/(?:mnt|cygdrive)/[a-z]|/[a-z]|(?:/mnt)?/(?:var|usr|export|data\d?|nfs|net|srv|scratch|local|share|gpfs|lustre|volume\d))?/(?:Users/[A-ZÀ-Þ][a-zß-ž]{1,30} [A-ZÀ-Þ][a-zß-ž]{1,30}(?=/)|(?:home|Users)/${NAME})|(?<![</])/root(?![\w.@-])|(?<=file://)/root(?=/))`,
    String.raw`((?:\b[A-Za-z]:[/\\][Uu]sers|[A-Za-z]:[/\\](?:Users|Documents and Settings)|\\wsl[$.\w]{1,10}\\${NAME}\\home)[/\\](?:${NAME}(?:[ ']${NAME}){1,3}(?=[/\\])|${NAME}))`,
    String.raw`(?<=\.\.)(?<!(?:from|import|require)[ (]{1,2}["'][./]{1,60})(/(?:home|Users)/(?!${PROJECT_PART})${NAME})`,
    String.raw`(?<![\w:\\])(\\Users\\(?:${NAME}(?:[ ']${NAME}){1,3}(?=\\)|${NAME}))`,
    String.raw`\b(?:DSH_HOME|HOME|USERPROFILE)=((?:[A-Za-z]:)?(?:[/\\]${NAME}){2,20})`,
    String.raw`(?<![^\s"'=>(])((?:/${NAME}){2,20})/\.dsh\b`,
    // DSH's own home, wherever it lies.
    String.raw`(?<![^\s"'\x60=>(])((?:[A-Za-z]:)?(?:[/\\](?!\.dsh\b)[^\s"'/\\]{1,64}){1,20}?)[/\\](?:attachments[/\\]v\d[/\\](?:files|objects)|sessions[/\\]--)`,
    String.raw`(?:(?<=\b(?:cd|ls|echo) )|(?<![\w~.\\-])(?<!\S/)(?<!(?:from|import|use|require|url)[ (]{1,2}["']?)(?=~[\w.-]{1,32}/))(~[a-z_][a-z\d_.-]{1,31})(?<!\.)`,
  ].join('|'),
  'dg',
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

export const HOMES: Rule = {
  name: 'home-folder',
  cues: [
    ...['/home', '\\home', '/users', '\\users', '\\Documents and', '/root', 'HOME=', 'USERPROFILE=', '/.dsh'],
    ...['attachments/v', 'attachments\\v', 'sessions/--', 'sessions\\--'],
    ...Array.from('abcdefghijklmnopqrstuvwxyz_', (initial) => `~${initial}`),
  ],
  pattern: /(?<=(.{0,400})).+/y,
  read({ 0: end, 1: start = '', index }, { report }) {
    const line = start + end
    for (const match of line.matchAll(HOME)) {
      const [value, at] = firstGroup(match)
      const isRoute =
        BEFORE_ROUTE.test(line.slice(Math.max(0, at - CONTEXT_CHARS), at)) &&
        REST_OF_ROUTE.test(line.slice(at, at + 200))
      if (!isRoute && !NO_USER.test(value)) report({ kind: 'home', value, isSure: true }, index - start.length + at)
    }
  },
  hits: [
    'cd «/home/alice»/src',
    '«C:\\Users\\Jo Smith»\\app',
    'saved at "«/opt/agents/dsh»/attachments/v1/files/a.txt"',
  ],
  misses: ['app.get("/home/inbox/:id")', 'import Home from "./home/index.vue"'],
}
