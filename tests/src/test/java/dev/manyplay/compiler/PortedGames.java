package dev.manyplay.compiler;

import dev.manyplay.Game;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Two games on plain arrays and objects, compiled from their sources into a folder. */
public final class PortedGames {
  private PortedGames() {}

  public static Game go(Path folder) throws IOException, ReflectiveOperationException {
    return compile(folder, "Go9").getConstructor().newInstance();
  }

  public static Game tactics(Path folder) throws IOException, ReflectiveOperationException {
    Path map = Files.writeString(folder.resolve("map.txt"), resource("/anyjava/map.txt"));
    return compile(folder, "Tactics").getConstructor(Path.class).newInstance(map);
  }

  private static Class<? extends Game> compile(Path folder, String name) throws IOException {
    return Sources.compile(folder, name, resource("/ported/" + name + ".java"))
        .asSubclass(Game.class);
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = PortedGames.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
