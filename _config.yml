title: Repeated cross-validation in genomic prediction
author: The repcv_lite authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [.venv, .venv/**, _build, my-work, .*, "**.ipynb"]
bibtex_bibfiles: [book/references.bib]

execute:
  timeout: 300
  stderr_output: error  # A warning in a cell fails the build, given -W.

parse:
  myst_enable_extensions: [colon_fence, dollarmath, tasklist]

launch_buttons:
  notebook_interface: jupyterlab
  binderhub_url: ""

html:
  extra_footer: The text is under CC BY 4.0 and the code under MIT. The data keep their own licences.

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx-mathjax-offline]
  local_extensions:
    repcv_book: book/_ext
  config:
    # "inline" lets the prose take its numbers from the running code, with {eval}.
    nb_execution_mode: inline
    nb_eval_name_regex: ".+"
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    mathjax3_config: {options: {menuOptions: {settings: {inTabOrder: false}}}}
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css, explorer.css, idea.css, quiz.css, slides.css]
    html_js_files: [book.js, explorer.js, idea.js, quiz.js, slides.js]
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    autodoc_typehints: description  # A return type is written once, as the annotation.
    autodoc_typehints_description_target: documented_params
    python_use_unqualified_type_names: true
    autodoc_member_order: bysource
    default_role: literal
    napoleon_google_docstring: false
    napoleon_use_rtype: false
    napoleon_use_ivar: true
    strip_signature_backslash: true  # Without it, coef_ loses its underscore.
    add_module_names: false
