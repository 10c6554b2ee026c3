package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrategyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          random                               | random
          UCT: c = 1.4 , Sims = 200            | uct:sims=200,c=1.4
          gumbel:sims=32,considered=8          | gumbel:sims=32,considered=8
          uct:sims=1k,leaf=4                   | uct:sims=1000,leaf=4
          uct:rollouts=50,leaf=1               | uct:rollouts=50,leaf=1
          random:priors=1/2                    | random:priors=1.0/2.0
          uct:level=3,variety=.5,bias=0        | uct:bias=0.0,variety=0.5,level=3
          uct:rollouts=2e5                     | uct:rollouts=200000
          uct:time=0.5s,width=64,depth=3       | uct:time=500ms,width=64,depth=3
          uct:sims=9,priors=1/-0.5;0/2         | uct:sims=9,priors=1.0/-0.5;0.0/2.0
          uct:time=250us,memory=1MiB,horizon=0 | uct:time=0.25ms,horizon=0,memory=1048576
          """)
  void readsWhatItWrites(String text, String written) {
    assertThat(Strategy.parse(text)).hasToString(written);
    assertThat(Strategy.parse(written)).hasToString(written);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          minimax              | begin with random, uct, gumbel or policy
          uct:sim=3            | no setting sim
          uct:sims             | is not key=value
          uct:sims=0           | at least 1
          uct:sims=1.5         | a whole number
          uct:sims=1e99        | a whole number
          uct:sims=1,sims=2    | given twice
          uct:sims=1,time=2ms  | only one of
          uct:time=20          | like 20ms
          uct:level=11         | from 1 to 10
          uct:bias=2           | the bias must be
          uct:variety=-1       | the variety must be
          uct:c=-1             | exploration
          uct:c=nan            | a number
          uct:priors=1/2;3     | row 1 has 1 priors
          uct:considered=4     | only gumbel
          gumbel:time=5ms      | no time budget
          random:sims=3        | no settings
          """)
  void namesWhatIsWrong(String text, String complaint) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Strategy.parse(text))
        .withMessageContainingAll(text, complaint);
  }
}
