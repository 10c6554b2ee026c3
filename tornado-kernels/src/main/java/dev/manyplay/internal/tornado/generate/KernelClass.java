package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.PlainForm;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.TypeReference;

/**
 * Writes a class whose static method {@link #ENTRY} runs a program's lanes in a {@code @Parallel}
 * loop. It is ordinary bytecode, which does the same on the JVM.
 *
 * <p>The parameters are arrays: the {@link LaunchHeader}, each buffer, and the table of each of
 * {@link #tableKinds}. Booleans are passed as bytes.
 */
public final class KernelClass {
  /** TornadoVM crashes on an entry that is named like an OpenCL built-in. */
  public static final String ENTRY = "manyplay_lanes";

  /** TornadoVM's tasks have no more parameters. */
  static final int MAX_PARAMETERS = 20;

  /** Larger kernels take TornadoVM minutes to compile. */
  static final int MAX_STEPS = 60_000;

  /** TornadoVM keeps a lane's arrays in private memory, of which drivers have little. */
  static final int MAX_PRIVATE_BYTES = 16 << 10;

  /** Keeps a method well under 32 KiB. TornadoVM inlines the methods again. */
  private static final int STEPS_PER_METHOD = 600;

  private static final int MAX_METHOD_PARAMETERS = 255;
  private static final String PARALLEL = "Luk/ac/manchester/tornado/api/annotations/Parallel;";
  private static final Memory HEADER = new Memory("launch", Memory.Space.BUFFER, Kind.INT, 0, -1);

  private final String name;
  private final List<Memory> parameters = new ArrayList<>();
  private final List<StructuredStep> steps = new ArrayList<>();
  private final Registers registers;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private final byte[] bytes;
  private int methods;

  /** Generates a class in the unnamed package, or throws {@link UnsupportedProgramException}. */
  public KernelClass(Program program, String name) {
    this.name = name;
    parameters.add(HEADER);
    program.buffers().forEach(buffer -> parameters.add(buffer.memory()));
    tableKinds(program).forEach(kind -> parameters.add(allTables(kind)));
    limit(parameters.size(), MAX_PARAMETERS, "arguments");
    limit(program.privateBytes(), MAX_PRIVATE_BYTES, "bytes of arrays in a lane");
    Variables variables = new Variables();
    readHeader(program, variables);
    steps.addAll(Structurer.structure(PlainForm.of(program), variables));
    limit(StructuredStep.count(steps), MAX_STEPS, "steps");
    registers = new Registers(steps);
    steps.addAll(0, registers.setUp());
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    writeEntry();
    writer.visitEnd();
    bytes = writer.toByteArray();
  }

  public static List<Kind> tableKinds(Program program) {
    return program.tables().keySet().stream().sorted().toList();
  }

  public byte[] bytes() {
    return bytes.clone();
  }

  private static void limit(long size, int limit, String unit) {
    if (size > limit) {
      throw new UnsupportedProgramException(
          "the kernel has " + size + " " + unit + "; TornadoVM takes " + limit);
    }
  }

  private static Memory allTables(Kind kind) {
    return new Memory(kind.type().getName() + "_tables", Memory.Space.TABLE, kind, 0, 0);
  }

  private static Memory arrayOf(Memory memory) {
    return memory.space() == Memory.Space.TABLE ? allTables(memory.kind()) : memory;
  }

  private void readHeader(Program program, Variables variables) {
    Variable first = variables.fresh(Kind.INT);
    load(first, HEADER, LaunchHeader.FIRST_LANE);
    load(program.lane(), Registers.START, 0);
    new StepBuilder(variables, steps)
        .assign(program.lane(), Op.ADD, List.of(program.lane(), first));
    load(variables.hiddenZero, HEADER, LaunchHeader.ZERO);
    for (int i = 0; i < program.buffers().size(); i++) {
      load(program.buffers().get(i).length(), HEADER, LaunchHeader.LENGTHS + i);
    }
  }

  private void load(Variable target, Memory memory, int index) {
    steps.add(new StructuredStep.Do(new Statement.Load(target, memory, Constant.of(index))));
  }

  private void writeEntry() {
    MethodVisitor code = method(ENTRY, parameters);
    int lanesSlot = parameters.size();
    int indexSlot = lanesSlot + 1;
    Label start = new Label();
    Label top = new Label();
    Label end = new Label();
    code.visitLabel(start);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    BytecodeWriter.push(code, LaunchHeader.LANES);
    code.visitInsn(Opcodes.IALOAD);
    code.visitVarInsn(Opcodes.ISTORE, lanesSlot);
    BytecodeWriter.push(code, 0);
    code.visitVarInsn(Opcodes.ISTORE, indexSlot);
    code.visitLabel(top);
    code.visitVarInsn(Opcodes.ILOAD, indexSlot);
    code.visitVarInsn(Opcodes.ILOAD, lanesSlot);
    code.visitJumpInsn(Opcodes.IF_ICMPGE, end);
    List<Memory> arrays = arraysOf(steps);
    arrays.forEach(array -> supply(code, array, indexSlot));
    callPart(code, steps, arrays);
    code.visitIincInsn(indexSlot, 1);
    code.visitJumpInsn(Opcodes.GOTO, top);
    code.visitLabel(end);
    code.visitInsn(Opcodes.RETURN);
    for (int i = 0; i < parameters.size(); i++) {
      code.visitLocalVariable("argument" + i, descriptor(parameters.get(i)), null, start, end, i);
    }
    code.visitLocalVariable("lane", "I", null, top, end, indexSlot);
    int local = TypeReference.newTypeReference(TypeReference.LOCAL_VARIABLE).getValue();
    Label[] from = {top};
    Label[] to = {end};
    code.visitLocalVariableAnnotation(local, null, from, to, new int[] {indexSlot}, PARALLEL, true)
        .visitEnd();
    finish(code);
  }

  /** Pushes an argument of the entry, or a new private array. */
  private void supply(MethodVisitor code, Memory array, int indexSlot) {
    if (array.space() != Memory.Space.PRIVATE) {
      code.visitVarInsn(Opcodes.ALOAD, parameters.indexOf(array));
      return;
    }
    BytecodeWriter.push(code, array.length());
    code.visitIntInsn(
        Opcodes.NEWARRAY,
        switch (Rewriter.storedKind(array)) {
          case INT -> Opcodes.T_INT;
          case LONG -> Opcodes.T_LONG;
          case FLOAT -> Opcodes.T_FLOAT;
          case DOUBLE -> Opcodes.T_DOUBLE;
          default -> Opcodes.T_SHORT;
        });
    // TornadoVM does not zero a new array.
    for (int i = 0; array.equals(Registers.START) && i < array.length(); i++) {
      code.visitInsn(Opcodes.DUP);
      BytecodeWriter.push(code, i);
      if (i == 0) {
        code.visitVarInsn(Opcodes.ILOAD, indexSlot);
      } else {
        BytecodeWriter.push(code, 0);
      }
      code.visitInsn(Opcodes.IASTORE);
    }
  }

  private List<Memory> arraysOf(List<StructuredStep> part) {
    Set<Memory> arrays = new LinkedHashSet<>(registers.arrays());
    StructuredStep.walk(
        part,
        step -> {
          if (step instanceof StructuredStep.Do plain
              && plain.statement() instanceof Statement.Load load) {
            arrays.add(arrayOf(load.memory()));
          } else if (step instanceof StructuredStep.Do plain
              && plain.statement() instanceof Statement.Store store) {
            arrays.add(store.memory());
          }
        });
    limit(arrays.size(), MAX_METHOD_PARAMETERS, "arrays");
    return List.copyOf(arrays);
  }

  /** Writes steps as a method of the arrays that they use, and a call to it. */
  private void callPart(MethodVisitor caller, List<StructuredStep> part, List<Memory> arrays) {
    String partName = "manyplay_part" + methods++;
    MethodVisitor code = method(partName, arrays);
    BytecodeWriter instructions =
        new BytecodeWriter(
            code, registers, memory -> arrays.indexOf(arrayOf(memory)), arrays.size());
    if (part.size() == 1) {
      writeStep(part.get(0), code, instructions);
    } else {
      writeSteps(part, code, instructions);
    }
    code.visitInsn(Opcodes.RETURN);
    finish(code);
    caller.visitMethodInsn(Opcodes.INVOKESTATIC, name, partName, descriptor(arrays), false);
  }

  /** Writes a short list in place, and a long one as calls to its parts. */
  private void writeSteps(
      List<StructuredStep> list, MethodVisitor code, BytecodeWriter instructions) {
    if (StructuredStep.count(list) <= STEPS_PER_METHOD) {
      list.forEach(step -> writeStep(step, code, instructions));
      return;
    }
    for (int from = 0, to; from < list.size(); from = to) {
      int size = StructuredStep.count(list.subList(from, from + 1));
      for (to = from + 1; to < list.size(); to++) {
        size += StructuredStep.count(list.subList(to, to + 1));
        if (size > STEPS_PER_METHOD) {
          break;
        }
      }
      List<StructuredStep> part = list.subList(from, to);
      List<Memory> arrays = arraysOf(part);
      arrays.forEach(instructions::array);
      callPart(code, part, arrays);
    }
  }

  private void writeStep(StructuredStep step, MethodVisitor code, BytecodeWriter instructions) {
    Label end = new Label();
    if (step instanceof StructuredStep.Do plain) {
      instructions.write(plain.statement());
    } else if (step instanceof StructuredStep.Preset preset) {
      instructions.preset(preset);
    } else if (step instanceof StructuredStep.If choice) {
      Label otherwise = new Label();
      instructions.jumpUnless(choice.condition(), otherwise);
      writeSteps(choice.then(), code, instructions);
      code.visitJumpInsn(Opcodes.GOTO, end);
      code.visitLabel(otherwise);
      writeSteps(choice.otherwise(), code, instructions);
      code.visitLabel(end);
    } else if (step instanceof StructuredStep.While loop) {
      Label top = new Label();
      code.visitLabel(top);
      instructions.jumpUnless(loop.condition(), end);
      writeSteps(loop.body(), code, instructions);
      code.visitJumpInsn(Opcodes.GOTO, top);
      code.visitLabel(end);
    }
  }

  private MethodVisitor method(String methodName, List<Memory> arrays) {
    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
    MethodVisitor code = writer.visitMethod(access, methodName, descriptor(arrays), null, null);
    code.visitCode();
    return code;
  }

  private static void finish(MethodVisitor code) {
    code.visitMaxs(0, 0);
    code.visitEnd();
  }

  private static String descriptor(List<Memory> arrays) {
    return arrays.stream().map(KernelClass::descriptor).collect(Collectors.joining("", "(", ")V"));
  }

  private static String descriptor(Memory array) {
    return "[" + BytecodeWriter.type(Rewriter.storedKind(array)).getDescriptor();
  }
}
