package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Hashes, generators and 64-bit arithmetic. */
final class IntegerWorkloads {
    private static final String GROUP = "integers";

    private IntegerWorkloads() {}

    static List<Workload> all() {
        return List.of(modpow(), darts(), crc32());
    }

    private static Workload modpow() {
        int n = 1 << 16;
        return Workload.of(
                GROUP,
                "modpow",
                Grid.of(n),
                within(0, UINT, 1),
                in ->
                        List.of(
                                in.randomWords(n),
                                in.zeros(n),
                                in.value(0x12345679),
                                in.value(1_000_000_007)));
    }

    private static Workload darts() {
        int n = 1 << 14;
        return Workload.of(
                GROUP,
                "darts",
                Grid.of(n),
                within(0, UINT, 0),
                in -> List.of(in.zeros(n), in.value(500)));
    }

    private static Workload crc32() {
        int n = 1 << 14;
        int length = 200;
        return Workload.of(
                GROUP,
                "crc32",
                Grid.of(n),
                within(0, UINT, 2),
                in ->
                        List.of(
                                in.randomWords(n * length / 4),
                                in.randomWords(256),
                                in.zeros(n),
                                in.value(length)));
    }
}
