package dev.manyplay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Hex;
import dev.manyplay.games.HexWithSwap;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.games.Yinsh;
import dev.manyplay.internal.game.Simulator;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

class SavedStatesTest {
  private static final Game OTHELLO = Notation.play(new Othello(), "f5d6c3");

  @AtMost(5)
  static final class Wagon {
    int load;
    Wagon next;
  }

  @Rules(players = 1, maxMoves = 3, maxPlies = 5)
  static final class Train implements Game {
    Wagon first;
    int wagons;

    @Override
    public int players() {
      return 1;
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves moves) {
      for (int load = 0; load < 3; load++) {
        moves.add(load);
      }
    }

    @Override
    public void play(int move) {
      Wagon wagon = new Wagon();
      wagon.load = move;
      wagon.next = first;
      first = wagon;
      wagons++;
    }

    @Override
    public boolean isOver() {
      return wagons == 5;
    }

    @Override
    public float score(int player) {
      return first.load / 2f;
    }
  }

  @Test
  void everyPositionOfAGameComesBack() {
    for (Game start :
        List.of(
            new ConnectFour(),
            new Othello(),
            new Hex(5),
            new HexWithSwap(3),
            new Yinsh(),
            new Clans(),
            new Pig(),
            new Hearts())) {
      long startHash = States.hash(start);
      Game game = States.copy(start);
      Simulator simulator = new Simulator(game);
      simulator.random.family(1, 0);
      simulator.random.start(0);
      for (int ply = 0; ply < 100 && !game.isOver(); ply++) {
        simulator.play(game.pickMove(simulator.playout));
        assertThat(States.load(start, States.save(start, game)))
            .usingRecursiveComparison()
            .isEqualTo(game);
      }
      assertThat(States.hash(start)).isEqualTo(startHash);
    }
  }

  @Test
  void soDoLinkedObjectsThatTheStartLacks() {
    Train game = new Train();
    for (int move : new int[] {2, 0, 1, 1, 2}) {
      game.play(move);
      assertThat(States.load(new Train(), States.save(new Train(), game)))
          .usingRecursiveComparison()
          .isEqualTo(game);
    }
  }

  @Test
  void whatCouldNotBeLoadedIsNotSaved() {
    Train overlong = new Train();
    for (int i = 0; i < 20; i++) {
      overlong.play(0);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.save(new Train(), overlong))
        .withMessageContainingAll("does not fit the start", "Wagon", "@AtMost");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.save(new Hex(6), new Hex(5)))
        .withMessageContainingAll("does not fit the start", "= 5", "= 6");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.save(new Pig(), OTHELLO))
        .withMessageContainingAll("does not fit the start", "Othello", "Pig");
  }

  @Test
  void version1StaysReadable() {
    byte[] stored =
        Base64.getMimeDecoder()
            .decode(
                """
            TVBTVAAAAAEAAACjY2xhc3MgZGV2Lm1hbnlwbGF5LmdhbWVzLk90aGVsbG8KT3RoZWxsbyBkZXYubWFueXBsYXku
            Z2FtZXMuT3RoZWxsbyAxCk90aGVsbG8ubGVnYWwgbG9uZwpPdGhlbGxvLm1vdmVyIGludApPdGhlbGxvLm90aGVy
            IGxvbmcKT3RoZWxsby5vdmVyIGJvb2xlYW4KT3RoZWxsby5vd24gbG9uZyAoAAAAAABAAAAAARgEAAAAAAAwAAAA
            AAAAAAAAAAgIf+1GoQ==
            """);
    assertThat(States.load(new Othello(), stored)).usingRecursiveComparison().isEqualTo(OTHELLO);
  }

  @Test
  void anotherLayoutIsRefusedByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.load(new Pig(), States.save(new Othello(), OTHELLO)))
        .withMessageContainingAll("Othello", "Pig");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.load(new Hex(19), States.save(new Hex(5), new Hex(5))))
        .withMessageContainingAll("[1]", "[7]");
    // These two have arrays of the same lengths.
    assertThatIllegalArgumentException()
        .isThrownBy(() -> States.load(new Hex(6), States.save(new Hex(5), new Hex(5))))
        .withMessageContainingAll("= 5", "= 6");
  }

  @Test
  void anyDamageIsRefused() {
    byte[] whole = States.save(new Othello(), OTHELLO);
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 4;
      for (byte[] bytes : List.of(flipped, Arrays.copyOf(whole, at))) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> States.load(new Othello(), bytes))
            .withMessageContaining("saved position");
      }
    }
  }
}
