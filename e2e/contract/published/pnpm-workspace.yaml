# These packages name others that are not published. Neither their types nor the code that we run need them.
autoInstallPeers: false
overrides:
  '@deepseek-ai/dsh-api-session-controller>@deepseek-ai/dsh-brand': '-'
  '@deepseek-ai/dsh-api-session-controller>@deepseek-ai/dsh-deque': '-'
  '@deepseek-ai/dsh-api-workspace-controller>@deepseek-ai/dsh-deque': '-'
  '@deepseek-ai/dsh-llm': 0.1.1-rc.2
  '@deepseek-ai/dsh-util-values': 0.1.2-alpha.2
