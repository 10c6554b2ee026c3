package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.device.DiskCache;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.device.worker.Workers;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.List;
import java.util.Map;

/**
 * Receives and emits a small program while a new worker waits for its driver. Doing so for the
 * first time takes a quarter of a second, nearly all of it in linking classes.
 */
final class WorkerWarmUp implements Runnable {
  /** Only for a worker, which takes its threads with it. */
  static void start() {
    Threads.daemon("warm-up", new WorkerWarmUp()).start();
  }

  @Override
  public void run() {
    Program program = Workers.copy(program(0));
    DiskCache.key(List.of(OpenClEmitter.emit(program, OpenClTarget.PORTABLE).text()));
  }

  /** Returns a program of the common statements: each lane stores its number plus the addend. */
  static Program program(int addend) {
    Variable lane = new Variable(0, Kind.INT);
    Variable length = new Variable(1, Kind.INT);
    Variable inside = new Variable(2, Kind.INT);
    Variable sum = new Variable(3, Kind.INT);
    Memory own = new Memory("own", Memory.Space.PRIVATE, Kind.INT, 1, 0);
    Memory out = new Memory("sums", Memory.Space.BUFFER, Kind.INT, 0, 0);
    List<Statement> add =
        List.of(
            new Statement.SourceLine("WorkerWarmUp", "WorkerWarmUp.java", "program", 1),
            new Statement.Assign(inside, Op.UNSIGNED_LT, List.of(lane, length)),
            new Statement.Check(inside),
            new Statement.Assign(sum, Op.ADD, List.of(lane, Constant.of(addend))),
            new Statement.Store(own, Constant.of(0), sum));
    List<Statement> store =
        List.of(
            new Statement.StopIfFaulted(),
            new Statement.Load(sum, own, Constant.of(0)),
            new Statement.Store(out, lane, sum));
    return new Program(
        "probe",
        lane,
        List.of(new Program.Buffer(out, length, true)),
        List.of(own),
        Map.of(),
        List.of(
            new Block(add, new Block.Branch(inside, 2, 1)),
            new Block(List.of(), new Block.Fault()),
            new Block(store, new Block.Jump(3)),
            new Block(List.of(), new Block.Return())),
        -1);
  }
}
