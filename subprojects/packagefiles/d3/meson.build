project('d3', version: '5.16.0')

script = meson.current_source_dir() / 'package/dist/d3.min.js'
