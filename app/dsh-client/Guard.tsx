import { Component, type ReactNode } from 'react'

/** A component of ours that throws disappears, and leaves DSH's page standing. React logs the error. */
export class Guard extends Component<{ children: ReactNode }> {
  override state = { failed: false }

  static getDerivedStateFromError = () => ({ failed: true })

  override render() {
    return this.state.failed ? null : this.props.children
  }
}

export function guarded<Result>(job: () => Result) {
  try {
    return job()
  } catch (error) {
    console.error('message-forge:', error)
    return undefined
  }
}
