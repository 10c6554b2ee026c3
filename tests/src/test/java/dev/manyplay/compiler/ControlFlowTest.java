package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

class ControlFlowTest implements Opcodes {
  private static final int PROGRAMS = 6;
  private static final long[] VALUES = {0, 1, -3, 6, 77, 1000, -98_765, 0x7FFF_FFFF, 1L << 45};

  @TempDir Path folder;

  /** Run more with {@code -Dmanyplay.test.programSeeds=100}. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void randomPrograms(Adapter device) throws IOException {
    for (int seed = 0; seed < Integer.getInteger("manyplay.test.programSeeds", 4); seed++) {
      Path own = Files.createDirectory(folder.resolve("seed" + seed));
      Class<?> programs = Sources.compile(own, "Programs", RandomPrograms.source(seed, PROGRAMS));
      long[] out =
          Differential.check(device, programs, "run", Differential.inputs(PROGRAMS, VALUES));
      assertThat(Arrays.stream(out).distinct()).as("seed %d", seed).hasSizeGreaterThan(20);
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  @EnabledForJreRange(min = JRE.JAVA_21)
  void patternSwitchesAndTheArithmeticOfNewerJava(Adapter device) throws IOException {
    String source =
        """
        class Newer {
          sealed interface Order {}
          record March(int steps) implements Order {}
          record Rest() implements Order {}

          @dev.manyplay.internal.kernel.Kernel
          static void run(int lane, long[] in, long[] out) {
            int a = (int) in[4 * lane + 1];
            long b = in[4 * lane + 2];
            Order order = a > 0 ? new March(a) : a < 0 ? new Rest() : null;
            out[lane] = switch (order) {
              case March far when far.steps() > 50 -> Math.clamp(b, -5, 60) + Math.ceilDiv(a, 7);
              case March near -> Long.compress(b, near.steps()) + Long.expand(a, b);
              case Rest rest -> Math.unsignedMultiplyHigh(a, b);
              case null -> -1;
            };
          }
        }
        """;
    Class<?> newer = Sources.compile(folder, "Newer", source);
    Differential.check(device, newer, "run", Differential.inputs(1, VALUES));
  }

  /** Other compilers test a loop at its bottom, and use opcodes that javac never does. */
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_KIND)
  void loopsTestedAtTheBottom(Adapter device) throws IOException {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(V17, 0, "Bottom", null, "java/lang/Object", null);
    MethodVisitor code = writer.visitMethod(ACC_STATIC, "run", "(I[J[J)V", null, null);
    code.visitAnnotation(Type.getDescriptor(Kernel.class), true);
    Label body = new Label();
    Label test = new Label();
    // for (turns = 0; turns != 2 - lane; turns++) {} out[lane] = turns;
    code.visitInsn(ICONST_0);
    code.visitVarInsn(ISTORE, 3);
    code.visitJumpInsn(GOTO, test);
    code.visitLabel(body);
    code.visitInsn(NOP);
    code.visitIincInsn(3, 1);
    code.visitLabel(test);
    code.visitVarInsn(ILOAD, 0);
    code.visitInsn(ICONST_2);
    code.visitInsn(SWAP);
    code.visitInsn(ISUB);
    code.visitVarInsn(ILOAD, 3);
    code.visitJumpInsn(IF_ICMPNE, body);
    code.visitVarInsn(ALOAD, 2);
    code.visitVarInsn(ILOAD, 0);
    code.visitVarInsn(ILOAD, 3);
    code.visitInsn(I2L);
    code.visitInsn(LASTORE);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
    Files.write(folder.resolve("Bottom.class"), writer.toByteArray());
    CompiledKernel kernel = CompiledKernel.compile(Sources.load(folder, "Bottom"), "run");
    assertThat(Differential.run(device, kernel, new long[16]))
        .containsExactly(2, 1, 0, Differential.THREW);
  }
}
