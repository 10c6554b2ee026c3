package dev.manyplay.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckAndNewCommandTest {
  @TempDir Path folder;

  @Test
  void aNewGamePassesItsCheckAndPlaysTicTacToe() {
    Path file = folder.resolve("MyGame.java");
    assertThat(Cli.run("new", folder.resolve("MyGame"), "--tic-tac-toe").expect(0).out())
        .contains("manyplay check");
    JsonNode check = Cli.run("check", file, "--devices", "jvm", "--json").expect(0).json();
    assertThat(check.toString())
        .isEqualTo("{\"passed\":true,\"problems\":[],\"warnings\":[],\"agreeing\":[\"jvm\"]}");

    JsonNode result =
        Cli.run("rollout", file, "--rollouts", 100_000, "--devices", "jvm", "--json")
            .expect(0)
            .json();
    assertThat(result.at("/positions/0/wins/0").asDouble() / 100_000)
        .isCloseTo(737 / 1260.0, within(0.007));
  }

  @Test
  void aNewGameIsTheBundledDeckBuilder() throws IOException {
    Path file = folder.resolve("Bazaar.java");
    Cli.run("new", file).expect(0);
    String bundled =
        Files.readString(Path.of("../core/src/main/java/dev/manyplay/games/Bazaar.java"));
    assertThat(file)
        .content()
        .isEqualToNormalizingNewlines(
            bundled.replaceAll("(?m)^(package .*\\R\\R| *@SuppressWarnings.*\\R)", ""));
    JsonNode check =
        Cli.run("check", file, "--rollouts", 50, "--devices", "jvm", "--json").expect(0).json();
    assertThat(check.toString())
        .isEqualTo("{\"passed\":true,\"problems\":[],\"warnings\":[],\"agreeing\":[\"jvm\"]}");
  }

  @Test
  void aBrokenGameFailsItsCheck() throws IOException {
    Cli.run("new", folder.resolve("com.example.Broken.java")).expect(0);
    Path file = folder.resolve("Broken.java");
    assertThat(file).content().startsWith("package com.example;");
    Files.writeString(file, Files.readString(file).replace("maxPlies = 144", "maxPlies = 8"));
    assertThat(Cli.run("check", file, "--devices", "jvm").expect(1).out())
        .contains("problem: the game goes on past maxPlies = 8", "after the moves ", "FAILED");
  }

  @Test
  void newNeverReplacesAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("Mine.java"), "my work");
    assertThat(Cli.run("new", file).expect(2).err()).contains("already exists");
    assertThat(file).hasContent("my work");
  }

  @ParameterizedTest
  @ValueSource(strings = {"my-game", "4X", "class", "record", "Game", "a..B"})
  void newRefusesWhatCannotNameAClass(String name) {
    assertThat(Cli.run("new", folder.resolve(name)).expect(2).err()).contains("cannot name");
    assertThat(folder).isEmptyDirectory();
  }
}
