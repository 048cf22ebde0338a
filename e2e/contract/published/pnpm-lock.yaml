lockfileVersion: '9.0'

settings:
  autoInstallPeers: false
  excludeLinksFromLockfile: false

overrides:
  '@deepseek-ai/dsh-api-session-controller>@deepseek-ai/dsh-brand': '-'
  '@deepseek-ai/dsh-api-session-controller>@deepseek-ai/dsh-deque': '-'
  '@deepseek-ai/dsh-api-workspace-controller>@deepseek-ai/dsh-deque': '-'
  '@deepseek-ai/dsh-llm': 0.1.1-rc.2
  '@deepseek-ai/dsh-util-values': 0.1.2-alpha.2

importers:

  .:
    dependencies:
      '@deepseek-ai/cordis':
        specifier: 4.0.4
        version: 4.0.4
      '@deepseek-ai/dsh-agent':
        specifier: 0.1.1-rc.2
        version: 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-api-session-controller':
        specifier: 0.1.2-alpha.2
        version: 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-agent@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-api-workspace-controller':
        specifier: 0.1.2-alpha.2
        version: 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-client-store':
        specifier: 0.1.2-alpha.2
        version: 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-client-ui-chat':
        specifier: 0.1.2-alpha.2
        version: 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-llm':
        specifier: 0.1.1-rc.2
        version: 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session':
        specifier: 0.1.1-rc.2
        version: 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-format-catalog':
        specifier: 0.1.3-alpha.2
        version: 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))
      '@deepseek-ai/dsh-typert-protocol':
        specifier: 0.1.0-rc.8
        version: 0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)

packages:

  '@deepseek-ai/cordis@4.0.4':
    resolution: {integrity: sha512-obgyxqWAmFn3Re8kvsuUnyW+ihrz6eJCnJO4fh1cQzDtmPYz/zzVeUkH9R94I0OwSVOocK67Kgakm04j/oQXzg==}
    hasBin: true
    peerDependencies:
      '@deepseek-ai/cordis-plugin-include': ~1.0.9
      '@deepseek-ai/cordis-plugin-loader': ~1.0.5
    peerDependenciesMeta:
      '@deepseek-ai/cordis-plugin-include':
        optional: true
      '@deepseek-ai/cordis-plugin-loader':
        optional: true

  '@deepseek-ai/cosmokit@1.8.5':
    resolution: {integrity: sha512-LXsrlem9z8dq4sLflj2yuCuYX7KqhdzF5hZly3eZyuTo8d6oDSOXuEgC5DbQWKW+lksm6zmOutQLsP/ma6wR6A==}

  '@deepseek-ai/dsh-agent@0.1.1-rc.2':
    resolution: {integrity: sha512-cC7lnJe7JgPFcreNXxcxLMxQd78LnpVO9ZXROjZsGRQN1zGH6i/DduI892F1am85IfzzO+XTxMwwUHmfwamb0g==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.1
      '@deepseek-ai/dsh-invariants': ^0.1.1-rc.2
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2
      '@deepseek-ai/dsh-scope': ^0.1.1-rc.2
      '@deepseek-ai/dsh-session': ^0.1.1-rc.2
      '@deepseek-ai/dsh-system-prompt': ^0.1.1-rc.2
      '@deepseek-ai/dsh-typert-protocol': ^0.1.1-rc.2

  '@deepseek-ai/dsh-api-session-controller@0.1.2-alpha.2':
    resolution: {integrity: sha512-X2YSKLSlD8ncitlzSdqzeBV92V4Sa7wEkOB65u32Xy04rovR+vKlqm4TpSGjHUT7Q0U8vOQ6eVlrMmOuJ+nkbw==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-agent': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-agent-default-model': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-agent-presets': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-api-gateway': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-attachment': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-client-connection': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-file-reference': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-invariants': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-jobs': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2
      '@deepseek-ai/dsh-native-command': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-scope': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session-persistence': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session-projection': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session-projection-cache': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session-query': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session-title': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-skill': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-subagent': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-typert-protocol': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-typert-registry': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-util-time': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-util-workspace-path': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-workspace': ^0.1.2-alpha.2
    peerDependenciesMeta:
      '@deepseek-ai/dsh-jobs':
        optional: true
      '@deepseek-ai/dsh-session-persistence':
        optional: true
      '@deepseek-ai/dsh-session-projection-cache':
        optional: true

  '@deepseek-ai/dsh-api-workspace-controller@0.1.2-alpha.2':
    resolution: {integrity: sha512-HnKmL4T3ZYJUoedRd+l9wf7mY2w9UK4ZMOmHBJ80+3S0evJJPjmTnRzxdmncWpjuxazAMq62TWfv5l+tSaJQag==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-api-gateway': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-client-connection': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-host-directory-picker': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-invariants': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-session': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-storage-domain': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-typert-protocol': ^0.1.2-alpha.2
      '@deepseek-ai/dsh-workspace': ^0.1.2-alpha.2

  '@deepseek-ai/dsh-client-store@0.1.2-alpha.2':
    resolution: {integrity: sha512-tz94GO4b8m3PPe/knfNjHa/VeTJTDNgN1eZeQWHjb5kKxCCThlNk91y5z/kEC93oGVd0lphq5pG5aQCQr2364g==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-client-ui-chat@0.1.2-alpha.2':
    resolution: {integrity: sha512-+EHT8plLEXOhp8DK4gn9dvYcxirjp1rwCnzOxNkN9pW2BSipVOBJyHa2e6nAgzCfNCfTXTCTIf6Idn0XSGhxKQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-llm@0.1.1-rc.2':
    resolution: {integrity: sha512-ASJfjIdZbIXvLwi3rGo+eZb/GxMVV/WO5/XVD3B96mT8EIzrlw3+nMR6/CvmJVzcycKQ2XN0wj7jD6TasPRySA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.1
      '@deepseek-ai/dsh-attachment': ^0.1.1-rc.2
      '@deepseek-ai/dsh-brand': ^0.1.1-rc.2
      '@deepseek-ai/dsh-invariants': ^0.1.1-rc.2
      '@deepseek-ai/dsh-timeout': ^0.1.1-rc.2

  '@deepseek-ai/dsh-session-format-catalog@0.1.3-alpha.2':
    resolution: {integrity: sha512-YVRmpkoV7VoJc/NT+V3HdbNJKRkQq8mxeLOuwuLxjznaZZvsn61+giGNOSGDju+DwZMC4e8fFd9JdSYT81hKfA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-session': ^0.1.3-alpha.2

  '@deepseek-ai/dsh-session-format-v0-to-v1@0.1.3-alpha.2':
    resolution: {integrity: sha512-Mf1E99vBjaU4rQrojs9DEwYP/EtqKdUmcVMk6vC5+P1YMa1ZDJqqOxzNt7UzCfpf6fAx0kp0KrtJZOXGQzmqZw==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-session-format-v1-to-v2@0.1.3-alpha.2':
    resolution: {integrity: sha512-31pJIF0tOWkEXvKijuZs4mODlhVm2DzjFbJ4DZc9N5zuWJUXdvKKvZdSc84EVZ9b3AWyuqtxpUHK+9gM2Ds0Ew==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-session-format@0.1.3-alpha.2':
    resolution: {integrity: sha512-LZRcjnK0dIii/f5nj/6Qfh9EfXvMBOBKBBHu3WcBZVllVwUIMn5UbenKMtt9XSKCLr7QX7aK7bumtwbmp8zlqA==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2

  '@deepseek-ai/dsh-session@0.1.1-rc.2':
    resolution: {integrity: sha512-4/cv6X9HPhm47eyRhCu/WZwzrtJKegk5J+0xaxcZ9i8S0smdxP57tqy8a0jkSshLQn7BzMFxneQrlYExrLrDhQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.1
      '@deepseek-ai/dsh-brand': ^0.1.1-rc.2
      '@deepseek-ai/dsh-invariants': ^0.1.1-rc.2
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2
      '@deepseek-ai/dsh-scope': ^0.1.1-rc.2
      '@deepseek-ai/dsh-typert-protocol': ^0.1.1-rc.2

  '@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8':
    resolution: {integrity: sha512-scwEAefRBL7gRpaXiEdiHRMvlr8dLmUbiEvy0LOAX/8X3FZBd/5tHQ/8lCppAQNTDZMI/LSiSMpu5XrFId+7cQ==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.1
      '@deepseek-ai/dsh-invariants': ^0.1.0-rc.8

  '@deepseek-ai/dsh-util-values@0.1.2-alpha.2':
    resolution: {integrity: sha512-ZyZHTqGQ/8S5ZYflTkuiZGPxhkuHa9Uy5G+teEmnmnkhiN/UVPGQvI//CXRNmxpTKjfx+qcVVmr5x6bohplsQg==}
    peerDependencies:
      '@deepseek-ai/cordis': ^4.0.2
      '@deepseek-ai/dsh-invariants': ^0.1.2-alpha.2

  '@deepseek-ai/schemastery@3.18.4':
    resolution: {integrity: sha512-SSXO6tYuyrIqKVbmOnIq0s+riUywYzouFMcnBluHF9n4KMo2G8HvEzhCYj6pj2617/glOjbJuVInJ9hfONsjkg==}

  '@standard-schema/spec@1.1.0':
    resolution: {integrity: sha512-l2aFy5jALhniG5HgqrD6jXLi/rUWrKvqN/qJx6yoJsgKhblVd+iqqU4RCXavm/jPityDo5TCvKMnpjKnOriy0w==}

  immer@10.2.0:
    resolution: {integrity: sha512-d/+XTN3zfODyjr89gM3mPq1WNX2B8pYsu7eORitdwyA2sBubnTl3laYlBk4sXY5FUa5qTZGBDPJICVbvqzjlbw==}

  use-sync-external-store@1.2.0:
    resolution: {integrity: sha512-eEgnFxGQ1Ife9bzYs6VLi8/4X6CObHMw9Qr9tPY43iKwsPw8xE8+EFsf/2cFZ5S3esXgpWgtSCtLNS41F+sKPA==}
    peerDependencies:
      react: ^16.8.0 || ^17.0.0 || ^18.0.0

  zod@4.6.7:
    resolution: {integrity: sha512-g8W2D2kU6a8untc053fX1uVBKzM7yqAxW/3zwk83+6RyF2+SKOuV+c0wBDhUwzV1PaGapmZH+rmcUzPf+3CGwg==}

  zustand@4.4.7:
    resolution: {integrity: sha512-QFJWJMdlETcI69paJwhSMJz7PPWjVP8Sjhclxmxmxv/RYI7ZOvR5BHX+ktH0we9gTWQMxcne8q1OY8xxz604gw==}
    engines: {node: '>=12.7.0'}
    peerDependencies:
      '@types/react': '>=16.8'
      immer: '>=9.0'
      react: '>=16.8'
    peerDependenciesMeta:
      '@types/react':
        optional: true
      immer:
        optional: true
      react:
        optional: true

snapshots:

  '@deepseek-ai/cordis@4.0.4':
    dependencies:
      '@deepseek-ai/cosmokit': 1.8.5
      '@standard-schema/spec': 1.1.0

  '@deepseek-ai/cosmokit@1.8.5': {}

  '@deepseek-ai/dsh-agent@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-typert-protocol': 0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-api-session-controller@0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-agent@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-agent': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-typert-protocol': 0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/schemastery': 3.18.4
      zod: 4.6.7

  '@deepseek-ai/dsh-api-workspace-controller@0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-typert-protocol': 0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)
      zod: 4.6.7

  '@deepseek-ai/dsh-client-store@0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      immer: 10.2.0
      zustand: 4.4.7(immer@10.2.0)
    transitivePeerDependencies:
      - '@types/react'
      - react

  '@deepseek-ai/dsh-client-ui-chat@0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/schemastery': 3.18.4

  '@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/schemastery': 3.18.4

  '@deepseek-ai/dsh-session-format-catalog@0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))
      '@deepseek-ai/dsh-session-format': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v0-to-v1': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v1-to-v2': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
    transitivePeerDependencies:
      - '@deepseek-ai/dsh-attachment'
      - '@deepseek-ai/dsh-brand'
      - '@deepseek-ai/dsh-invariants'
      - '@deepseek-ai/dsh-timeout'

  '@deepseek-ai/dsh-session-format-v0-to-v1@0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-session-format': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)
    transitivePeerDependencies:
      - '@deepseek-ai/dsh-invariants'

  '@deepseek-ai/dsh-session-format-v1-to-v2@0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-session-format-v0-to-v1': 0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-util-values': 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)
    transitivePeerDependencies:
      - '@deepseek-ai/dsh-attachment'
      - '@deepseek-ai/dsh-brand'
      - '@deepseek-ai/dsh-invariants'
      - '@deepseek-ai/dsh-timeout'

  '@deepseek-ai/dsh-session-format@0.1.3-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-util-values': 0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)
    transitivePeerDependencies:
      - '@deepseek-ai/dsh-invariants'

  '@deepseek-ai/dsh-session@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)(@deepseek-ai/dsh-llm@0.1.1-rc.2(@deepseek-ai/cordis@4.0.4))(@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4))':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4
      '@deepseek-ai/dsh-llm': 0.1.1-rc.2(@deepseek-ai/cordis@4.0.4)
      '@deepseek-ai/dsh-typert-protocol': 0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)

  '@deepseek-ai/dsh-typert-protocol@0.1.0-rc.8(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/dsh-util-values@0.1.2-alpha.2(@deepseek-ai/cordis@4.0.4)':
    dependencies:
      '@deepseek-ai/cordis': 4.0.4

  '@deepseek-ai/schemastery@3.18.4':
    dependencies:
      '@deepseek-ai/cosmokit': 1.8.5
      '@standard-schema/spec': 1.1.0

  '@standard-schema/spec@1.1.0': {}

  immer@10.2.0: {}

  use-sync-external-store@1.2.0: {}

  zod@4.6.7: {}

  zustand@4.4.7(immer@10.2.0):
    dependencies:
      use-sync-external-store: 1.2.0
    optionalDependencies:
      immer: 10.2.0
