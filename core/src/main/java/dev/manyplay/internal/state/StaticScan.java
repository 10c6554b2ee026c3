package dev.manyplay.internal.state;

import dev.manyplay.Game;
import dev.manyplay.UnsupportedGameException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the objects that a game's methods can reach through statics, whose identity a copy of the
 * game must keep. A call counts for every known class that has a method of that signature.
 */
final class StaticScan {
  private static final Set<String> HOST_METHODS =
      Set.of("moveName(I)Ljava/lang/String;", "toString()Ljava/lang/String;");
  private static final ClassValue<List<MethodNode>> METHODS =
      new ClassValue<>() {
        @Override
        protected List<MethodNode> computeValue(Class<?> type) {
          ClassNode node = new ClassNode();
          try (InputStream in =
              type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
            new ClassReader(in).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
          } catch (IOException | IllegalArgumentException leftToTheCompiler) {
            return List.of();
          }
          return node.methods;
        }
      };

  private final Set<Class<?>> classes = new LinkedHashSet<>();
  private final Set<String> called = new HashSet<>();
  private final Set<MethodNode> scanned = new HashSet<>();
  private final List<@Nullable Object> values = new ArrayList<>();

  private StaticScan() {}

  /** Returns the values of those statics, and of the fields of enum constants. */
  static List<@Nullable Object> values(Object game) {
    StaticScan scan = new StaticScan();
    scan.addClassesOf(game);
    for (Method method : Game.class.getMethods()) {
      scan.called.add(method.getName() + Type.getMethodDescriptor(method));
    }
    scan.called.removeAll(HOST_METHODS);
    scan.run(true);
    // These may call into a whole application, whose classes must not be initialised from here.
    scan.called.addAll(HOST_METHODS);
    scan.run(false);
    return scan.values;
  }

  private void run(boolean intoNewClasses) {
    for (int before = -1; before != scanned.size(); ) {
      before = scanned.size();
      for (Class<?> type : List.copyOf(classes)) {
        for (MethodNode method : METHODS.get(type)) {
          if (called.contains(method.name + method.desc) && scanned.add(method)) {
            method.instructions.forEach(instruction -> scan(type, instruction, intoNewClasses));
          }
        }
      }
    }
  }

  private void scan(Class<?> user, AbstractInsnNode instruction, boolean intoNewClasses) {
    try {
      if (instruction instanceof MethodInsnNode call) {
        called.add(call.name + call.desc);
        if (intoNewClasses) {
          addClass(resolve(user, call.owner));
        }
      } else if (instruction instanceof FieldInsnNode read
          && read.getOpcode() == Opcodes.GETSTATIC
          && read.desc.length() > 1) {
        Class<?> owner = resolve(user, read.owner);
        if (intoNewClasses || classes.contains(owner)) {
          addStatic(owner, read.name);
        }
      }
    } catch (ClassNotFoundException | LinkageError | UnsupportedGameException ignored) {
      // The compiler refuses these, with their place, if the rules do get there.
    }
  }

  private static Class<?> resolve(Class<?> user, String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, user.getClassLoader());
  }

  private void addStatic(Class<?> owner, String name) {
    for (Class<?> type : ancestry(owner)) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name) && Modifier.isStatic(field.getModifiers())) {
          Object value = Fields.get(Fields.open(field), null);
          addClassesOf(value);
          values.add(value);
          return;
        }
      }
    }
  }

  private void addClassesOf(@Nullable Object root) {
    if (root != null) {
      addClass(root.getClass());
      new Reachable(List.of(root)).objects().forEach(object -> addClass(object.getClass()));
    }
  }

  private void addClass(Class<?> start) {
    for (Class<?> type : ancestry(start)) {
      if (classes.add(type) && type.isEnum()) {
        for (Object constant : type.getEnumConstants()) {
          addClass(constant.getClass());
          values.addAll(Reachable.references(constant));
        }
      }
    }
  }

  private static List<Class<?>> ancestry(@Nullable Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    if (type != null && !Fields.isPlatform(type) && !type.isArray() && !type.isHidden()) {
      all.add(type);
      for (Class<?> parent : type.getInterfaces()) {
        all.addAll(ancestry(parent));
      }
      all.addAll(ancestry(type.getSuperclass()));
    }
    return all;
  }
}
