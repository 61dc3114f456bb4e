d3 = get_option('d3')
if not fs.is_file(d3) or 'd3' in get_option('force_fallback_for')
  d3 = subproject('d3').get_variable('script')
endif

page_scripts = ''
foreach name : ['units', 'plots', 'sections']
  page_scripts += fs.read('report/page' / name + '.js')
endforeach
page_template = configure_file(input: 'report/page/template.cpp.in', output: 'page_template.cpp',
  configuration: {'D3': fs.read(d3), 'SCRIPTS': page_scripts, 'STYLE': fs.read('report/page/style.css')})

# Includes point one way: this folder, then report/, then results/.
toml_dep = dependency('tomlplusplus', include_type: 'system')
tools_deps += toml_dep
tools_parts += static_library('sweep',
  'command.cpp',
  'flags.cpp',
  'hotspot_log.cpp',
  'launch.cpp',
  'matrix.cpp',
  'measure.cpp',
  'plan_file.cpp',
  'process.cpp',
  'sweep.cpp',
  'report/collection.cpp',
  'report/command.cpp',
  'report/csv.cpp',
  'report/estimate.cpp',
  'report/figures.cpp',
  'report/page.cpp',
  'report/report.cpp',
  'report/summary.cpp',
  'report/table.cpp',
  'report/view.cpp',
  'results/journal.cpp',
  'results/reader.cpp',
  'results/run.cpp',
  'results/run_json.cpp',
  page_template,
  cpp_args: ['-DHEDDLE_VERSION="@0@"'.format(meson.project_version()), '-Wno-missing-field-initializers'],
  cpp_pch: '../../pch/formatting.hpp',
  dependencies: [cli_dep, json_dep, toml_dep],
  override_options: ['optimization=1'],
  pic: true)
