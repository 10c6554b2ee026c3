package dev.manyplay.compiler;

import dev.manyplay.AtMost;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A game whose state has each kind of thing that comes and goes. */
@Rules(players = 2, maxMoves = 8, maxPlies = Menagerie.PLIES)
public final class Menagerie implements Game {
  static final int PLIES = 24;
  private static final Spot HOME = new Spot(0, 0.5f);

  enum Food {
    HAY,
    FISH,
    MEAT
  }

  record Spot(int x, float height) {}

  sealed interface Event {}

  record Fed(Animal animal, Food food) implements Event {}

  record Moved(Spot to, long when) implements Event {}

  @AtMost(PLIES)
  abstract static class Animal {
    final String name;
    Spot spot = HOME;
    Animal friend;
    byte hunger;
    final byte[] meals = new byte[2];

    Animal(String name) {
      this.name = name;
    }

    abstract int appetite();
  }

  static final class Goat extends Animal {
    Goat() {
      super("goat");
    }

    @Override
    int appetite() {
      return 1 + spot.x;
    }
  }

  final class Wolf extends Animal {
    Wolf() {
      super("wolf");
    }

    @Override
    int appetite() {
      return 2 + ply;
    }
  }

  static final class Keeper {
    @AtMost(4)
    final Deque<Event> diary = new ArrayDeque<>();

    final Set<Food> liked = EnumSet.of(Food.HAY);
    Integer lucky;

    @AtMost(2)
    List<Food> basket = new ArrayList<>();
  }

  @AtMost(6)
  final List<Animal> animals = new ArrayList<>(List.of(new Goat(), new Goat()));

  @AtMost(40)
  final BitSet visited = new BitSet();

  final Map<Food, Integer> stock = new EnumMap<>(Map.of(Food.FISH, 3));
  final List<Keeper> keepers = List.of(new Keeper(), new Keeper());

  @AtMost(PLIES)
  final List<List<Food>> orders = List.of(new ArrayList<>(), new ArrayList<>());

  List<Food> open = orders.get(0);
  Optional<Animal> favourite = Optional.of(animals.get(1));
  final Animal mascot = new Goat();
  final Animal[] cages = new Animal[2];
  int ply;

  @Override
  public int player() {
    return ply % 2;
  }

  @Override
  public void moves(Moves out) {
    for (int move = animals.size() < 6 ? 0 : 2; move < (animals.isEmpty() ? 2 : 8); move++) {
      out.add(move);
    }
  }

  @Override
  public void play(int move, Playout playout) {
    playout.shuffle(animals);
    play(move);
  }

  @Override
  public void play(int move) {
    Keeper keeper = keepers.get(player());
    Animal first = animals.isEmpty() ? mascot : animals.get(0);
    Food food = Food.values()[ply++ % 3];
    if (keeper.diary.size() == 4 && keeper.diary.poll() instanceof Fed fed) {
      fed.animal.hunger += (byte) (keeper.liked.contains(fed.food) ? -100 : 7);
    }
    switch (move) {
      case 0, 1 -> {
        Animal born = move == 0 ? new Goat() : new Wolf();
        born.friend = first;
        animals.add(born);
      }
      case 2 -> cages[ply % 2] = animals.remove(0);
      case 3 -> {
        first.spot = new Spot(first.spot.x + 1, first.spot.height * 1.5f);
        keeper.diary.add(new Moved(first.spot, (long) ply << 33));
        visited.flip(ply + 15);
      }
      case 4 -> {
        keeper.lucky = stock.merge(food, first.appetite(), (a, b) -> a > 4 ? null : a + b);
        keeper.diary.push(new Fed(first, food));
        first.meals[ply % 2]++;
        keepers.get(player()).basket = keeper.basket;
        keeper.basket = new ArrayList<>();
        keeper.basket.add(food);
      }
      case 5 -> {
        animals.sort(Comparator.comparingInt(Animal::appetite));
        first.friend = animals.get(animals.size() - 1);
      }
      case 6 -> animals.removeIf(animal -> animal.friend == first && animal.name.equals("goat"));
      default -> {
        keeper.liked.add(food);
        open.add(food);
        open = orders.get(ply % 2);
        favourite =
            favourite.isEmpty() ? Optional.of(first) : favourite.map(animal -> animal.friend);
        mascot.friend = cages[0];
      }
    }
  }

  @Override
  public boolean isOver() {
    return ply == PLIES;
  }

  @Override
  public float score(int player) {
    Keeper keeper = keepers.get(player);
    int sum =
        visited.length()
            + stock.getOrDefault(Food.HAY, 9)
            + Objects.requireNonNullElse(keeper.lucky, 3);
    sum += orders.get(player).indexOf(Food.HAY) + favourite.map(Animal::appetite).orElse(0);
    for (Animal animal : animals) {
      sum = sum * 3 + animal.appetite() + animal.hunger + (animal.spot.equals(HOME) ? 1 : 0);
      sum += animal.meals[player] + keeper.basket.size();
      sum += animal.friend == null ? 0 : animal.friend.appetite();
    }
    for (Event event : keeper.diary) {
      sum = sum * 5 + (event instanceof Moved moved ? (int) (moved.when >> 33) : 1);
    }
    return (sum & 255) / 255f;
  }
}
