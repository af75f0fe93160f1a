site_name: tomplugin
site_dir: build/site
strict: true
use_directory_urls: false  # so that the pages open from disk
exclude_docs: "*.py\n__pycache__/"
hooks: [docs/hooks.py]
theme: {name: readthedocs, highlightjs: false}
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight: {noclasses: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: ["docs/hooks.py:Docstrings"]
            docstring_section_style: list
            filters: ["!^_", "!^model_config$"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
nav:
  - Start: index.md
  - Guides:
      - guides/gate-an-agent.md
      - guides/team-assistant.md
      - guides/simulate-a-group.md
      - guides/game-bot.md
      - guides/check-a-claim.md
  - Beliefs: [concepts.md, threat-model.md, limits.md]
  - Agents: [langgraph.md, tools.md, patterns.md, recall.md, mcp.md]
  - Text: [reading.md, chats.md, formats.md, questions.md, models.md, inspector.md]
  - Reasoning: [logic.md, planning.md, roles.md, avalon.md, werewolf.md]
  - Production: [storage.md, deployment.md, erasing.md, upgrading.md]
  - The project: [api.md, results.md, evaluation.md, architecture.md, contributing.md]
