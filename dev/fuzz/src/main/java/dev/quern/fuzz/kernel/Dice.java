package dev.quern.fuzz.kernel;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Every random choice that goes into one kernel, and its fresh names. */
final class Dice {
    private final SplittableRandom random;
    private int names;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    long bits() {
        return random.nextLong();
    }

    <T> T among(List<T> items) {
        return items.get(below(items.size()));
    }

    int among(int... numbers) {
        return numbers[below(numbers.length)];
    }

    String among(String... texts) {
        return texts[below(texts.length)];
    }

    String name(String stem) {
        return stem + names++;
    }

    <T> Menu<T> menu() {
        return new Menu<>();
    }

    /** Weighted ways to make something, of which one is taken. */
    final class Menu<T> {
        private final List<Supplier<T>> tickets = new ArrayList<>();

        Menu<T> or(int weight, Supplier<T> way) {
            tickets.addAll(Collections.nCopies(weight, way));
            return this;
        }

        Menu<T> or(boolean possible, int weight, Supplier<T> way) {
            return possible ? or(weight, way) : this;
        }

        T take() {
            return among(tickets).get();
        }
    }
}
