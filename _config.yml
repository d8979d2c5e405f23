title: wordorder
author: The wordorder contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", notebooks]

execute:
  execute_notebooks: "off"  # papermill runs them

bibtex_bibfiles: [book/references.bib]

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc]
  local_extensions: {chapters: book, launch: book, offline: book, playground: book, signatures: book}
  config:
    add_module_names: false
    autodoc_inherit_docstrings: false
    autodoc_member_order: bysource
    autodoc_typehints: none
    bibtex_reference_style: author_year
    default_role: code
    myst_heading_anchors: 2
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_static_path: [book/_static]
    templates_path: [book/_templates]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []  # or the theme shows two search boxes
