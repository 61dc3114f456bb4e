package reflection;

import static support.Check.outcome;
import static support.Check.show;

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import support.Loader;

/** The VM's access checks follow a layer's modules, and the reads and exports added later. */
public class Modules {
  static final String SOURCE = """
      class public a/User
      method public static use ()V, invokestatic b/Service.run:()V, return
      class public a/Later
      method public static use ()V, invokestatic b/Service.run:()V, return
      class public a/Last
      method public static use ()V, invokestatic b/Service.run:()V, return
      class public b/Service
      method public static run ()V, return
      """;

  static ModuleReference reference(ModuleDescriptor.Builder module) {
    return new ModuleReference(module.build(), null) {
      @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
    };
  }

  static ModuleLayer.Controller define(Loader loader, ModuleReference... modules) {
    ModuleFinder finder = new ModuleFinder() {
      @Override public Set<ModuleReference> findAll() { return Set.of(modules); }

      @Override public Optional<ModuleReference> find(String name) {
        for (ModuleReference module : modules) {
          if (module.descriptor().name().equals(name)) return Optional.of(module);
        }
        return Optional.empty();
      }
    };
    List<String> roots = List.of(modules).stream().map(module -> module.descriptor().name()).toList();
    Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), roots);
    return ModuleLayer.defineModules(graph, List.of(ModuleLayer.boot()), name -> loader);
  }

  public static void main(String[] args) throws Exception {
    Loader loader = new Loader(SOURCE);
    ModuleLayer.Controller layer = define(loader, reference(ModuleDescriptor.newModule("first").exports("a").version("1.2")),
        reference(ModuleDescriptor.newModule("second").packages(Set.of("b"))));
    Module first = loader.loadClass("a.User").getModule();
    Module second = loader.loadClass("b.Service").getModule();
    show("modules", first, second, loader.loadClass("a.User").arrayType().getModule(), int.class.getModule());
    outcome("not read", () -> loader.call("a.User.use"));
    layer.addReads(first, second);
    outcome("not exported", () -> loader.call("a.Later.use"));
    layer.addExports(second, "b", first);
    outcome("read and exported", () -> loader.call("a.Last.use"));

    outcome("the same name", () -> define(loader, reference(ModuleDescriptor.newModule("first"))));
    outcome("the same package", () -> define(loader, reference(ModuleDescriptor.newModule("third").exports("b"))));
    Loader used = new Loader(SOURCE);
    used.loadClass("b.Service");
    outcome("a package in use", () -> define(used, reference(ModuleDescriptor.newModule("third").exports("b"))));
  }
}
