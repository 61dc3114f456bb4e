# The programs stand in `private_dir` as they do in the build folder, and every path is relative, so the tree can move.

bin_dir = get_option('prefix') / get_option('bindir')
pkgconfig_dir = get_option('prefix') / get_option('libdir') / 'pkgconfig'
relative = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']

install_symlink('heddle', install_dir: bin_dir,
  pointing_to: run_command(relative, bin_dir, private_dir / 'heddle', check: true).stdout().strip())
install_symlink('java', install_dir: private_dir / 'bin', pointing_to: '../heddle')

manual = []
foreach file : [['heddle.1', [], get_option('mandir') / 'man1'],
                ['heddle', ['--completion'], get_option('datadir') / 'bash-completion/completions']]
  manual += custom_target('manual-' + file[0], output: file[0], capture: true,
    command: [heddle, 'manual', file[1]], depends: tools, install: true, install_dir: file[2])
endforeach

include_dir = run_command(relative, pkgconfig_dir, get_option('prefix') / get_option('includedir'), check: true)
foreach name : ['classfile', 'embedding', 'plugin']
  configure_file(input: f'heddle-@name@.pc.in', output: f'heddle-@name@.pc', install_dir: pkgconfig_dir,
    configuration: {'VERSION': meson.project_version(), 'INCLUDE': include_dir.stdout().strip(), 'JDK': jdk_home})
endforeach
meson.add_install_script('install_headers', get_option('includedir') / 'heddle', cpp.cmd_array()[-1])

# The pages link to the examples, which are also what a new user runs first.
doc_dir = get_option('datadir') / 'doc/heddle'
install_data('../README.md', '../LICENSE', install_dir: doc_dir)
install_subdir('../docs', install_dir: doc_dir)
install_subdir('../experiments', install_dir: doc_dir)

# All that `meson install --no-rebuild` needs, without the tests.
installed = [heddle, tools, classfile_lib, classfile_edit_lib, manual]
alias_target('installed', installed)
