package dev.manyplay.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeartsTest {
  private static final List<String> RANKS =
      List.of("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A");

  /** Player 0 has low clubs and hearts, 1 high clubs and diamonds, and 2 the spades. */
  private static final String DEAL =
      "deal 2C 3C 4C 5C 6C 7C 2H 3H 4H 5H 6H 7H 8H "
          + "8C 9C 10C JC QC KC AC 2D 3D 4D 5D 6D 7D "
          + suit("S");

  private static String suit(String suit) {
    return String.join(suit + " ", RANKS) + suit + " ";
  }

  @Test
  void theFirstTrickOpensWithTheTwoOfClubsAndCostsNothing() {
    Hearts game = Notation.play(new Hearts(), DEAL);
    assertThat(Notation.legalMoves(game)).containsExactly("2C");
    game = Notation.play(game, "2C");
    assertThat(Notation.legalMoves(game)).hasSize(7).allMatch(card -> card.endsWith("C"));
    game = Notation.play(game, "AC");
    assertThat(Notation.legalMoves(game)).hasSize(12).doesNotContain("QS");
    game = Notation.play(game, "AS");
    assertThat(Notation.legalMoves(game)).hasSize(7).allMatch(card -> card.endsWith("D"));
    assertThat(Notation.play(game, "AD").player()).isEqualTo(1);
  }

  @Test
  void heartsAreLedOnlyOnceBrokenAndTheTopOfTheLedSuitTakesThePoints() {
    Hearts game = Notation.play(new Hearts(), DEAL + "2C AC AS AD 2D QS KD 3C");
    assertThat(game.player()).isEqualTo(3);
    assertThat(Notation.legalMoves(game)).allMatch(card -> card.endsWith("D"));
    game = Notation.play(game, "QD 8H 3D 2S");
    assertThat(Notation.legalMoves(game)).contains("AH");
    assertThat(game.score(3)).isEqualTo(1 - (14 + 3f) / 26);
    assertThat(Notation.play(game, "9H"))
        .hasToString(
            """
            player 0  points  0  4C 5C 6C 7C 2H 3H 4H 5H 6H 7H
            player 1  points  0  ? ? ? ? ? ? ? ? ? ?
            player 2  points  0  ? ? ? ? ? ? ? ? ? ?
            player 3  points 14  ? ? ? ? ? ? ? ? ?
            trick 9H, player 3 on top with 9H\
            """);
  }

  @Test
  void takingEveryPointShootsTheMoon() {
    Hearts game = Notation.play(new Hearts(), "deal " + suit("D") + suit("C") + suit("H"));
    assertThat(game.player()).isEqualTo(1);
    RandomPlay.on(game, 1).playOut(Simulator.NO_HORIZON);
    assertThat(IntStream.range(0, 4).mapToObj(game::score)).containsExactly(0f, 1f, 0f, 0f);
  }

  @Test
  void itsPolicyIsUniformPlay() {
    RandomPlay.assertPicksLikeTheDefault(new Hearts(), 30);
  }

  /** A random game, stopped after some cards, with the cards that each player has played. */
  private record Table(Hearts game, List<Integer> cards, Map<Integer, Long> playedBy) {
    static Table after(int count, int seed) {
      Table table = new Table(new Hearts(), new ArrayList<>(), new HashMap<>());
      Simulator simulator = RandomPlay.on(table.game, seed);
      for (int ply = -40; ply < count; ply++) {
        int card = table.game.pickMove(simulator.playout);
        if (ply >= 0) {
          table.cards.add(card);
          table.playedBy.merge(table.game.player(), 1L << card, Long::sum);
        }
        table.game.play(card);
      }
      return table;
    }

    /** Returns whether the same play would have been legal with these cards left in the hands. */
    boolean explains(List<Long> hands) {
      Hearts replay = Notation.play(new Hearts(), "deal");
      for (int seat = 0; seat < 3; seat++) {
        for (long rest = hands.get(seat) | playedBy.getOrDefault(seat, 0L);
            rest != 0;
            rest &= rest - 1) {
          replay.play(Long.numberOfTrailingZeros(rest));
        }
      }
      for (int card : cards) {
        if (IntStream.of(States.legalMoves(replay)).noneMatch(legal -> legal == card)) {
          return false;
        }
        replay.play(card);
      }
      return replay.player() == game.player();
    }
  }

  private static List<Long> hands(Hearts game) {
    return IntStream.range(0, 4).mapToObj(game::hand).toList();
  }

  @Test
  void aRedrawKeepsAllThatTheObserverKnowsAndUsesNothingElse() {
    for (int seed = 0; seed < 400; seed++) {
      Table table = Table.after(seed % 52, seed);
      int observer = seed / 52 % 4;
      Hearts redrawn = States.copy(table.game);
      RandomPlay.on(redrawn, seed).redraw(observer);
      assertThat(redrawn.hand(observer)).isEqualTo(table.game.hand(observer));
      assertThat(hands(redrawn).stream().map(Long::bitCount).toList())
          .isEqualTo(hands(table.game).stream().map(Long::bitCount).toList());
      assertThat(table.explains(hands(redrawn))).as("seed %d", seed).isTrue();

      RandomPlay.on(redrawn, -1).redraw(observer);
      RandomPlay.on(table.game, -1).redraw(observer);
      assertThat(hands(redrawn)).isEqualTo(hands(table.game));
    }
  }

  @Test
  void everyDealThatExplainsThePlayIsEquallyLikely() {
    int constrained = 0;
    for (int seed = 0; seed < 30; seed++) {
      Table table = Table.after(44, seed);
      Set<List<Long>> possible = new HashSet<>();
      List<Long> truth = hands(table.game);
      long unseen = truth.get(1) | truth.get(2) | truth.get(3);
      for (long one = unseen; one != 0; one = (one - 1) & unseen) {
        for (long two = unseen & ~one; two != 0; two = (two - 1) & unseen & ~one) {
          List<Long> deal = List.of(truth.get(0), one, two, unseen & ~one & ~two);
          if (Long.bitCount(one) == 2 && Long.bitCount(two) == 2 && table.explains(deal)) {
            possible.add(deal);
          }
        }
      }
      Map<List<Long>, Integer> counts = new HashMap<>();
      Simulator simulator = RandomPlay.on(table.game, seed);
      for (int i = 0; i < 2_000 * possible.size(); i++) {
        simulator.redraw(0);
        counts.merge(hands(table.game), 1, Integer::sum);
      }
      assertThat(counts.keySet()).isEqualTo(possible);
      assertThat(counts.values()).allSatisfy(n -> assertThat(n).isCloseTo(2_000, within(200)));
      constrained += possible.size() > 1 && possible.size() < 90 ? 1 : 0;
    }
    assertThat(constrained).isGreaterThan(15);
  }
}
