package dev.manyplay.internal.game;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.PriorTable;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.Positions;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.StateSlot;

/**
 * One game and all that is needed to play it, with the checks on what its rules return. It is the
 * workspace of every kernel that plays games, and works the same in plain host code. One thread at
 * a time.
 */
@Terminates
public final class Simulator {
  /** A score of 1 in fixed point. */
  public static final int SCORE_ONE = 1 << 24;

  public static final int NO_HORIZON = Integer.MAX_VALUE;

  /** The observer of a playout that sees everything, so that nothing is redrawn. */
  public static final int OMNISCIENT = -1;

  private static final int FLOAT_ONE = 0x3F80_0000;

  public final StateSlot<Game> slot;
  public final Game game;
  public final RandomStream random = new RandomStream();
  public final PriorTable priors;
  public final MoveList list;
  public final Playout playout;
  public final int maxPlayers;
  public final int maxPlies;
  public final boolean unbounded;
  public final boolean hidden;

  /** Moves since {@link #begin}, chance moves included. */
  public int plies;

  private final Moves moves;
  private final boolean variableSeats;
  private int horizon;
  private int chancePlies;

  /** Plays on {@code game} itself; pass a copy to keep the original. */
  public Simulator(Game game) {
    this(game, LoadedGame.slotOf(game));
  }

  /** Takes the layout too, which may be a salvaged one. */
  public Simulator(Game game, StateLayout layout) {
    this(game, new StateSlot<>(game, layout));
  }

  private Simulator(Game game, StateSlot<Game> slot) {
    GameTraits traits = GameTraits.of(game);
    this.slot = slot;
    this.game = game;
    maxPlayers = traits.players();
    maxPlies = traits.maxPlies();
    unbounded = traits.unbounded();
    hidden = traits.hidden();
    variableSeats = traits.variableSeats();
    priors = new PriorTable(maxPlayers);
    list = new MoveList(traits.maxMoves());
    moves = new Moves(list, priors);
    playout = new Playout(random, priors, list, moves);
  }

  /** Returns a simulator for host code that plays on any position itself, until it loads one. */
  public static Simulator onHost(Game game) {
    return new Simulator(Positions.wholeLayout(game) == null ? new LoadedGame(game) : game);
  }

  /** Lists the moves of any position, whether or not its fields make a state. */
  public static int[] legalMoves(Game game) {
    GameTraits traits = GameTraits.of(game);
    MoveList list = new MoveList(traits.maxMoves());
    if (!game.isOver()) {
      game.moves(new Moves(list, new PriorTable(traits.players())));
    }
    int[] legal = new int[list.size()];
    for (int i = 0; i < legal.length; i++) {
      legal[i] = list.move(i);
    }
    return legal;
  }

  /** Returns the seats in use. */
  public int seats() {
    int seats = variableSeats ? game.players() : maxPlayers;
    if (seats < 1 || seats > maxPlayers) {
      throw new IllegalStateException(
          "players() returned " + seats + ", outside 1 to @Rules players = " + maxPlayers);
    }
    return seats;
  }

  /** Returns the seat to move, or {@link Game#CHANCE}. */
  public int player() {
    int player = game.player();
    if (player < Game.CHANCE || player >= seats()) {
      throw new IllegalStateException(
          "player() returned " + player + " in a game of " + seats() + " players");
    }
    return player;
  }

  /** Fills {@link #list} with the legal moves, and returns how many there are. */
  public int listMoves() {
    list.clear();
    game.moves(moves);
    return list.size();
  }

  /** As {@link #listMoves}, for a game that is not over and so must have one. */
  public void listSomeMoves() {
    if (listMoves() == 0) {
      throw new IllegalStateException("moves() added no move, but the game is not over");
    }
  }

  public void play(int move) {
    game.play(move, playout);
  }

  /** Redraws what a seat cannot see, unless the observer is {@link #OMNISCIENT}. */
  public void redraw(int observer) {
    if (hidden && observer != OMNISCIENT) {
      game.determinize(observer, playout);
    }
  }

  /** Starts counting a playout from the current position. */
  public void begin(int horizon) {
    plies = 0;
    chancePlies = 0;
    this.horizon = horizon;
  }

  /** Returns whether the playout is at the game's end, its horizon or an unbounded game's limit. */
  public boolean stopped() {
    return game.isOver()
        || (turnsLeft() <= 0 && game.canScore())
        || (unbounded && plies >= maxPlies);
  }

  private int turnsLeft() {
    return horizon - (plies - chancePlies);
  }

  /**
   * Plays from 1 to {@code most} moves of a playout that has not stopped, and never past its stop.
   * The limits are worked out once, so each move costs only a look at the game's end.
   */
  public void advance(int most) {
    checkPlies(plies);
    int left = Math.min(Math.min(most, maxPlies - plies), Math.max(turnsLeft(), 1));
    plies += left;
    do {
      playOne();
      left--;
    } while (!game.isOver() && left != 0);
    plies -= left;
  }

  /** Throws if a game that has had so many moves may have no more. */
  public void checkPlies(int plies) {
    if (plies >= maxPlies) {
      throw new IllegalStateException(
          "the game went past maxPlies = "
              + maxPlies
              + "; raise it, or declare @Rules(unbounded = true)");
    }
  }

  private void playOne() {
    chancePlies += player() == Game.CHANCE ? 1 : 0;
    play(game.pickMove(playout));
  }

  /** Plays from the current position until the playout stops. */
  public void playOut(int horizon) {
    begin(horizon);
    while (!stopped()) {
      advance(maxPlies);
    }
  }

  /** Returns a player's score in units of 2<sup>-24</sup>, rounded down. */
  public int score(int player) {
    float score = game.score(player);
    int bits = Float.floatToIntBits(score);
    if (Integer.compareUnsigned(bits, FLOAT_ONE) > 0 && bits != Integer.MIN_VALUE) {
      throw new IllegalStateException(
          "score(" + player + ") returned " + score + ", outside 0 to 1");
    }
    // Integer steps, so that a device without denormals gives the same answer.
    int significand = (bits & 0x7F_FFFF) | 0x80_0000;
    return (significand << 1) >>> Math.min(127 - ((bits >>> 23) & 0xFF), 31);
  }
}
