package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.compiler.collections.BoundExceededException;
import dev.manyplay.internal.compiler.lower.Lowering;
import dev.manyplay.internal.compiler.lower.StaticData;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.state.Instances;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** A kernel's own bytecode, ready to run on the JVM in twin classes. Thread-safe. */
public final class ReferenceKernel implements Opcodes {
  /** Calls the kernel; a type of the JDK, because twins see no other that the host does. */
  private static final String ENTRY_TYPE = "java/util/function/ObjIntConsumer";

  private final List<Object> workspaces;
  private final Set<Object> states;
  private final TwinLoader loader;
  private final Class<?> entry;
  private final int bufferCount;

  public ReferenceKernel(
      Method kernel,
      List<Object> workspaces,
      Set<Object> states,
      List<Class<?>> classes,
      StaticData statics,
      @Nullable BoundMeter meter) {
    this.states = states;
    this.workspaces = workspaces;
    this.bufferCount = kernel.getParameterCount() - 1 - workspaces.size();
    List<Class<?>> known = new ArrayList<>(classes);
    known.add(kernel.getDeclaringClass());
    known.addAll(statics.owners());
    loader = new TwinLoader(known, statics, meter);
    loader.initialiseStatics();
    entry = loader.define(writeEntry(kernel));
  }

  /**
   * Writes a class whose {@code accept(arguments, lane)} takes the buffers, then the workspaces.
   */
  private byte[] writeEntry(Method kernel) {
    String owner = Type.getInternalName(kernel.getDeclaringClass());
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        V17, ACC_PUBLIC, owner + "$$Entry", null, "java/lang/Object", new String[] {ENTRY_TYPE});
    MethodVisitor code =
        writer.visitMethod(ACC_PUBLIC, "accept", "(Ljava/lang/Object;I)V", null, null);
    code.visitVarInsn(ILOAD, 2);
    int buffer = 0;
    int workspace = bufferCount;
    Class<?>[] types = kernel.getParameterTypes();
    for (int i = 1; i < types.length; i++) {
      code.visitVarInsn(ALOAD, 1);
      code.visitTypeInsn(CHECKCAST, "[Ljava/lang/Object;");
      code.visitLdcInsn(Lowering.isBuffer(types[i]) ? buffer++ : workspace++);
      code.visitInsn(AALOAD);
      code.visitTypeInsn(CHECKCAST, Type.getInternalName(types[i]));
    }
    code.visitMethodInsn(
        INVOKESTATIC, owner, kernel.getName(), Type.getMethodDescriptor(kernel), false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  @SuppressWarnings("unchecked") // The entry class is written above.
  public synchronized JvmKernel.Runner newRunner() {
    @Nullable Object[] arguments = new Object[bufferCount + workspaces.size()];
    TwinCopier copier = loader.newCopier(states);
    for (int i = 0; i < workspaces.size(); i++) {
      arguments[bufferCount + i] = copier.copy(workspaces.get(i));
    }
    ObjIntConsumer<Object> kernel = (ObjIntConsumer<Object>) Instances.blank(entry);
    return (from, to, buffers) -> {
      System.arraycopy(buffers, 0, arguments, 0, bufferCount);
      loader.counters.reset();
      try {
        for (int lane = from; lane < to; lane++) {
          kernel.accept(arguments, lane);
        }
      } catch (IllegalStateException e) {
        throw original(e);
      } finally {
        // A freed buffer must not live on through an idle runner.
        Arrays.fill(arguments, 0, bufferCount, null);
      }
    };
  }

  /** Returns the library's own exception for the twin of one, and any other as it is. */
  private static IllegalStateException original(IllegalStateException thrown) {
    String name = thrown.getClass().getName();
    String message = String.valueOf(thrown.getMessage());
    IllegalStateException original =
        name.equals(LoopLimitException.class.getName())
            ? new LoopLimitException(message)
            : name.equals(BoundExceededException.class.getName())
                ? new BoundExceededException(message)
                : thrown;
    original.setStackTrace(thrown.getStackTrace());
    return original;
  }
}
