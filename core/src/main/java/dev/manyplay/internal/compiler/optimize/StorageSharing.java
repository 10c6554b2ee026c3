package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lets arrays of one kind that are never live together take turns in one memory. */
final class StorageSharing {
  private StorageSharing() {}

  static Program share(Program program) {
    List<Memory> arrays = new ArrayList<>(program.privateArrays());
    // The longest come first, so the first array of a group has room for the others.
    arrays.sort(Comparator.comparingInt(Memory::length).reversed());
    List<BitSet> conflicts = conflicts(program.blocks(), arrays);
    List<BitSet> groups = new ArrayList<>();
    Map<String, Memory> homes = new HashMap<>();
    for (int i = 0; i < arrays.size(); i++) {
      Memory array = arrays.get(i);
      BitSet group = null;
      for (BitSet each : groups) {
        Memory home = arrays.get(each.nextSetBit(0));
        // A short array on its own may get faster memory than a far longer one.
        if (home.kind() == array.kind()
            && home.length() <= 4L * array.length()
            && !each.intersects(conflicts.get(i))) {
          homes.put(array.name(), home);
          group = each;
          break;
        }
      }
      if (group == null) {
        group = new BitSet();
        groups.add(group);
      }
      group.set(i);
    }
    StatementList code = new StatementList(program);
    return code.replace(program, homes, (access, home) -> code.add(access.on(home)));
  }

  /** Two arrays conflict if one is touched where the other is live. */
  private static List<BitSet> conflicts(List<Block> blocks, List<Memory> arrays) {
    Map<String, Integer> places = Liveness.places(arrays);
    Liveness liveness = Liveness.ofArrays(blocks, arrays);
    List<BitSet> conflicts = Stream.generate(BitSet::new).limit(arrays.size()).toList();
    for (int i = 0; i < blocks.size(); i++) {
      Set<Integer> live = liveness.atEnd(i);
      List<Statement> statements = blocks.get(i).statements();
      for (int at = statements.size() - 1; at >= 0; at--) {
        Statement statement = statements.get(at);
        Integer place =
            statement instanceof Statement.Access access
                ? places.get(access.memory().name())
                : null;
        if (place == null) {
          continue;
        }
        for (int other : live) {
          conflicts.get(place).set(other);
          conflicts.get(other).set(place);
        }
        if (statement instanceof Statement.Clear) {
          live.remove(place);
        } else if (statement instanceof Statement.Load) {
          live.add(place);
        }
      }
    }
    return conflicts;
  }
}
