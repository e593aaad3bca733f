package dev.quern.bench.compile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.bench.compile.Race.Entrant;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;

class RaceTest {
    private static Entrant taking(String name, long... millis) {
        var times = LongStream.of(millis).iterator();
        return new Entrant(name, () -> Duration.ofMillis(times.nextLong()));
    }

    @Test
    void sumsMediansAndComparesWithTheFastestRival() throws IOException {
        var race = new Race(3);
        race.add(taking("quern", 90, 1, 2), taking("a", 8, 8, 8), taking("b", 5, 4, 6));
        race.add(taking("quern", 3, 3, 3), taking("a", 8, 8, 8), taking("b", 5, 5, 5));
        assertEquals(" 0.50  quern 5.0 ms  a 16.0 ms  b 10.0 ms", race.toString());
    }
}
