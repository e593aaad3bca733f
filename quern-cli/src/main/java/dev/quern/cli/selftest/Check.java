package dev.quern.cli.selftest;

/**
 * One thing to try on a device.
 *
 * @param subject a file of the tests' folder, a precision and a function, or a benchmark
 */
record Check(Kind kind, String subject) {
    enum Kind {
        /** Opens the device, and describes it. */
        DEVICE,
        FILE,
        ACCURACY,
        BENCHMARK
    }

    static Check parse(String line) {
        String[] parts = line.split(" ", 2);
        return new Check(Kind.valueOf(parts[0]), parts[1]);
    }

    String line() {
        return kind + " " + subject;
    }
}
