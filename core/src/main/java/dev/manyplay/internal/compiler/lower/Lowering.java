package dev.manyplay.internal.compiler.lower;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.RegisterHeavy;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;

/**
 * Turns a kernel's bytecode into a {@link Program}, by interpreting it over symbolic values.
 *
 * <p>Every call is inlined, so each reference is known to point into a few regions of objects and
 * no pointers remain. A pass assumes that a field or loop variable holds only what it has seen
 * stored there, and the pass is repeated until that is true.
 */
public final class Lowering {
  private static final int MAX_PRIVATE_BYTES = 2 << 20;

  private final Method kernel;
  private final StaticData statics;
  private final NameSupply names = new NameSupply();
  private final List<Object> workspaces;
  private final Assumptions assumptions = new Assumptions();
  private Heap heap;
  private final Variable lane = names.variable(Kind.INT);
  private final List<Value> arguments = new ArrayList<>();
  private final List<Program.Buffer> buffers = new ArrayList<>();
  private int faultFlag = -1;

  /** Prepares to lower a kernel for its workspaces, which nothing else may change from now on. */
  public Lowering(Method kernel, List<Object> workspaces, StaticData statics) {
    this.kernel = kernel;
    this.statics = statics;
    this.workspaces = workspaces;
    this.heap = new Heap(names, statics, assumptions, workspaces);
  }

  private void bindArguments() {
    arguments.clear();
    buffers.clear();
    Iterator<Object> unbound = workspaces.iterator();
    for (Parameter parameter : kernel.getParameters()) {
      Class<?> type = parameter.getType();
      if (arguments.isEmpty()) {
        arguments.add(new Primitive(lane));
      } else if (isBuffer(type)) {
        faultFlag = parameter.isAnnotationPresent(FaultFlag.class) ? buffers.size() : faultFlag;
        Kind kind = Kind.of(type.getComponentType());
        Memory memory =
            new Memory("buffer" + buffers.size(), Memory.Space.BUFFER, kind, 0, buffers.size());
        Program.Buffer buffer = new Program.Buffer(memory, names.variable(Kind.INT), false);
        buffers.add(buffer);
        arguments.add(Reference.to(heap.buffer(buffer), 0));
      } else {
        arguments.add(heap.locate(unbound.next(), Origin.WORKSPACE, type.getSimpleName()));
      }
    }
  }

  public static boolean isBuffer(Class<?> parameter) {
    return parameter.isArray() && parameter.getComponentType().isPrimitive();
  }

  /**
   * Returns the program.
   *
   * @throws UnsupportedGameException with every construct that devices cannot run
   */
  public Program program() {
    Pass pass = lastPass();
    if (!pass.problems().isEmpty()) {
      throw new UnsupportedGameException(pass.problems());
    }
    return checked(assemble(pass.code));
  }

  /** Returns every construct that devices cannot run, and makes no program. */
  public List<String> problems() {
    return lastPass().problems();
  }

  private Pass lastPass() {
    bindArguments();
    ClassFile owner = ClassFile.of(kernel.getDeclaringClass());
    InlinedCall root =
        new InlinedCall(null, owner.body(kernel.getName(), Type.getMethodDescriptor(kernel)));
    Pass pass;
    do {
      if (assumptions.outdated) {
        assumptions.outdated = false;
        heap = new Heap(names, statics, assumptions, workspaces);
        root.forgetHeap();
        bindArguments();
      }
      heap.regions().forEach(region -> region.birth = 0);
      pass = new Pass(new CodeBuilder(names), heap, statics, root);
      new MethodWalk(pass).run(arguments);
      pass.code.exit(new Block.Return());
    } while (pass.code.needsAnotherPass() || assumptions.outdated);
    return pass;
  }

  private static Program checked(Program program) {
    if (program.privateBytes() > MAX_PRIVATE_BYTES) {
      throw new UnsupportedGameException(
          List.of(
              "the arrays of one rollout take "
                  + program.privateBytes()
                  + " bytes, and the limit is "
                  + MAX_PRIVATE_BYTES
                  + "; each call has local arrays of its own, so make them smaller or fields"));
    }
    return program;
  }

  /** Returns the objects that belong to the position in a slot. */
  public Set<Object> states() {
    return heap.states;
  }

  /** Returns the classes of all objects that the kernel reaches. */
  public List<Class<?>> classes() {
    return heap.regions().stream().<Class<?>>map(region -> region.type).distinct().toList();
  }

  private Program assemble(CodeBuilder code) {
    List<Block> blocks = Cleanup.blocks(code.drafts);
    Set<Memory> used = new LinkedHashSet<>();
    Set<Memory> written = new HashSet<>();
    for (Block block : blocks) {
      for (Statement statement : block.statements()) {
        if (statement instanceof Statement.Load load) {
          used.add(load.memory());
        } else if (statement instanceof Statement.Store store) {
          written.add(store.memory());
        } else if (statement instanceof Statement.Atomic atomic) {
          written.add(atomic.memory());
        }
      }
    }
    used.removeIf(memory -> memory.space() == Memory.Space.BUFFER);
    List<Program.Buffer> marked = new ArrayList<>();
    for (Program.Buffer buffer : buffers) {
      boolean changed = written.contains(buffer.memory()) || marked.size() == faultFlag;
      marked.add(new Program.Buffer(buffer.memory(), buffer.length(), changed));
    }
    return new Program(
        kernel.getName().replaceAll("\\W", "_"),
        lane,
        List.copyOf(marked),
        List.copyOf(used),
        code.tables.contents(),
        blocks,
        List.of(),
        faultFlag,
        kernel.isAnnotationPresent(RegisterHeavy.class),
        List.of());
  }
}
