package dev.quern.cpu;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;

/**
 * Finds the fastest of the lane counts that the cost model could not tell apart, by timing a
 * kernel's own launches. A rival is tried only once the kernel has run for several times as long as
 * it takes to compile, so the search costs a bounded share of the time.
 */
final class Trials {

    /** Shorter launches are mostly overhead, and their times say little. */
    private static final long SHORTEST_NANOS = 30_000;

    /** The launches that each side gets. They go A B B A, which cancels trends and alternation. */
    private static final int TURNS = 4;

    /** What a rival must gain, so that noise seldom decides. */
    private static final double MARGIN = 1.04;

    private final Queue<Integer> rivals;
    private final long payback;
    private final double[][] paces = new double[2][TURNS];
    private int best;
    private long spent;
    private int turn;

    Trials(int lanes, List<Integer> rivals, long payback) {
        best = lanes;
        this.rivals = new ArrayDeque<>(rivals);
        this.payback = payback;
    }

    synchronized boolean isOver() {
        return rivals.isEmpty();
    }

    /** The lanes for the next launch. */
    synchronized int next() {
        return isRivalsTurn() ? rivals.element() : best;
    }

    private boolean isRivalsTurn() {
        return !isOver() && spent >= payback && (turn % 4 == 1 || turn % 4 == 2);
    }

    /** Takes the time of a launch, and tells whether that has ended the search. */
    synchronized boolean record(int lanes, long nanos, long items) {
        // Another thread's launch may have taken this turn.
        if (isOver() || lanes != next()) return false;
        if (spent < payback) {
            if (nanos >= SHORTEST_NANOS) spent += nanos;
            return false;
        }
        paces[isRivalsTurn() ? 1 : 0][turn / 2] = (double) nanos / (double) items;
        if (++turn < 2 * TURNS) return false;
        double[] own = paces[0];
        double[] rival = paces[1];
        Arrays.sort(own);
        Arrays.sort(rival);
        if (MARGIN * rival[0] < own[0] && MARGIN * rival[1] < own[1]) best = rivals.element();
        return dropRival();
    }

    /** Gives up a rival that cannot be compiled. */
    synchronized void reject(int lanes) {
        if (!isOver() && rivals.element() == lanes) dropRival();
    }

    private boolean dropRival() {
        rivals.remove();
        spent = 0;
        turn = 0;
        return isOver();
    }
}
