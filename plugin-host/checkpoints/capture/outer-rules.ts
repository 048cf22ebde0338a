import { join } from 'node:path'
import { ancestorsOf, relativePath } from '../paths.ts'
import { GitRepository } from './git-repository.ts'
import { enter, NO_RULES, readIgnoreFile, repositoryRules, withIgnoreFile } from './ignore-rules.ts'

/** What a workspace inherits from a repository that it lies inside. */
export class OuterRules {
  #key = ''
  #rules = NO_RULES

  read(workspace: string) {
    const git = GitRepository.around(workspace)
    if (!git || git.root === workspace) return NO_RULES
    const path = relativePath(git.root, workspace)
    const excludeRules = git.excludeRules()
    const texts = ['', ...ancestorsOf(path)].map((folder) => readIgnoreFile(join(git.root, folder)))
    const key = JSON.stringify([git.gitFolder, excludeRules, texts])
    if (key !== this.#key) {
      let rules = repositoryRules(git, excludeRules)
      for (const [depth, name] of path.split('/').entries())
        rules = enter(withIgnoreFile(rules, texts[depth] ?? ''), name)
      // A repository that ignores the whole workspace, as one of dotfiles does, has no say in it.
      this.#rules = rules.matching().allIgnored ? NO_RULES : rules
      this.#key = key
    }
    this.#rules.repository?.git.expire()
    return this.#rules
  }
}
