package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.Fields;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The bytecode of a loaded class, parsed a method at a time. Thread-safe. */
public final class ClassFile {
  private static final int MAJOR_VERSION_AT = 7;
  private static final ClassValue<ClassFile> KNOWN =
      new ClassValue<>() {
        @Override
        protected ClassFile computeValue(Class<?> type) {
          return new ClassFile(type);
        }
      };

  private final Class<?> type;
  private final ClassReader reader;
  private final Map<String, Integer> access = new HashMap<>();
  private final Map<String, MethodBody> bodies = new ConcurrentHashMap<>();
  private final String sourceFile;
  private volatile @Nullable List<LambdaSite> lambdaSites;

  private ClassFile(Class<?> type) {
    this.type = type;
    this.reader = open(type);
    ClassNode outline = new ClassNode();
    reader.accept(outline, ClassReader.SKIP_CODE);
    sourceFile = Objects.requireNonNullElse(outline.sourceFile, type.getSimpleName() + ".class");
    for (MethodNode method : outline.methods) {
      access.put(method.name + method.desc, method.access);
    }
  }

  public static ClassFile of(Class<?> type) {
    return KNOWN.get(type);
  }

  private static ClassReader open(Class<?> type) {
    String problem;
    try (InputStream in = type.getResourceAsStream("/" + Type.getInternalName(type) + ".class")) {
      if (in != null) {
        byte[] bytes = in.readAllBytes();
        if (Fields.isPlatform(type)) {
          // The JDK's arithmetic uses nothing new, so a JDK newer than ASM need not stop us.
          bytes[MAJOR_VERSION_AT] = (byte) Opcodes.V17;
        }
        return new ClassReader(bytes);
      }
      problem = "its class loader does not offer the .class file as a resource";
    } catch (IOException e) {
      problem = e.toString();
    } catch (IllegalArgumentException e) {
      problem = e.getMessage() + "; compile it with --release 25 or lower";
    }
    throw new UnsupportedGameException(
        List.of("cannot read the bytecode of " + type.getName() + ": " + problem));
  }

  public Class<?> type() {
    return type;
  }

  public String sourceFile() {
    return sourceFile;
  }

  /** Returns the access flags of a method that this class declares, or -1. */
  public int access(String name, String descriptor) {
    return access.getOrDefault(name + descriptor, -1);
  }

  /** Returns a method that this class declares, with its loop limits. */
  public MethodBody body(String name, String descriptor) {
    return bodies.computeIfAbsent(
        name + descriptor, key -> new MethodBody(this, parse(key).methods.get(0)));
  }

  /** Returns a fresh tree of the class as it was compiled, with one method or with all. */
  public ClassNode parse(@Nullable String onlyMethod) {
    ClassNode node =
        new ClassNode(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int flags, String name, String descriptor, String signature, String[] exceptions) {
            return onlyMethod == null || onlyMethod.equals(name + descriptor)
                ? super.visitMethod(flags, name, descriptor, signature, exceptions)
                : null;
          }
        };
    reader.accept(node, ClassReader.SKIP_FRAMES);
    return node;
  }

  /** Returns the places where the class makes lambdas, always in the same order. */
  public List<LambdaSite> lambdaSites() {
    List<LambdaSite> sites = lambdaSites;
    if (sites == null) {
      sites =
          parse(null).methods.stream()
              .flatMap(method -> Arrays.stream(method.instructions.toArray()))
              .filter(LambdaSite::isOne)
              .map(site -> new LambdaSite(this, (InvokeDynamicInsnNode) site))
              .toList();
      lambdaSites = sites;
    }
    return sites;
  }

  /** Returns a class that this one's code names, by internal name or array descriptor. */
  public Class<?> resolve(String internalName) {
    try {
      return Class.forName(internalName.replace('/', '.'), false, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new UnsupportedGameException(
          List.of(type.getName() + " uses " + e.getMessage() + ", which is not on the class path"));
    }
  }

  /** Returns a class or a primitive that this one's code names. */
  public Class<?> resolve(Type named) {
    return named.getSort() >= Type.ARRAY
        ? resolve(named.getInternalName())
        : MethodType.fromMethodDescriptorString("()" + named.getDescriptor(), null).returnType();
  }
}
