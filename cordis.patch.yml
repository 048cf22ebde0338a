# The rows this package adds to a DSH profile. Each can be configured or disabled by its id.
- insert:
    - id: message-forge
      name: dsh-message-forge
    - id: message-forge-edit-tool
      name: dsh-message-forge/edit-tool
