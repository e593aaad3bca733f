package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.host.Timing;
import dev.quern.cli.syntax.UsageException;
import dev.quern.cli.tune.Combination;
import dev.quern.cli.tune.Report;
import dev.quern.cli.tune.Search;
import dev.quern.cli.tune.Sizes;
import dev.quern.cli.tune.Space;
import dev.quern.cli.tune.Times;
import dev.quern.cli.tune.Trial;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Builds, checks and times combinations on one device. Every launch has a timeout, which also keeps
 * it out of the {@code cpu} device's own trials of lane counts.
 */
final class Tuner {
    /** The least timeout, since a Vulkan driver may compile during a kernel's first launch. */
    private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(2);

    /** A launch that takes this many times as long as the first's is taken to hang. */
    private static final int HANG = 20;

    /** One that takes this many times as long as the best is not worth timing well. */
    private static final int HOPELESS = 2;

    private static final int LEAST_LAUNCHES = 3;
    private static final int MOST_LAUNCHES = 200;
    private static final Duration TIME_FOR_EACH = Duration.ofMillis(50);
    private static final Duration TIME_FOR_LEADERS = Duration.ofSeconds(2);
    private static final int LEAST_ROUNDS = 9;

    private final LaunchLine line;
    private final Input input;
    private final Device device;
    private final TunedArguments arguments;
    private final Results.Options wanted;
    private final Terminal terminal;
    private final Duration budget;
    private final long start = System.nanoTime();

    /** The leaders' launches. The others' programs are closed. */
    private final Map<Combination, Launch> kept = new HashMap<>();

    private final List<Trial> trials = new ArrayList<>();
    private @Nullable Duration firstTime;
    private @Nullable RuntimeException firstFailure;

    /** Another thread reads it on Ctrl-C. */
    private volatile Report report;

    Tuner(
            Space space,
            LaunchLine line,
            Input input,
            Device device,
            TunedArguments arguments,
            Results.Options wanted,
            Duration budget,
            Terminal terminal) {
        this.line = line;
        this.input = input;
        this.device = device;
        this.arguments = arguments;
        this.wanted = wanted;
        this.budget = budget;
        this.terminal = terminal;
        report = new Report(space, List.of(), List.of());
    }

    Report report() {
        return report;
    }

    @Nullable RuntimeException firstFailure() {
        return firstFailure;
    }

    /** Tries combinations until none is left, or only the time for the leaders. */
    void search(Consumer<Trial> listener) throws IOException {
        Space space = report.space();
        var search = new Search(space);
        while (trials.isEmpty() || left().compareTo(reserve()) > 0) {
            Combination next = search.next(trials);
            if (next == null) return;
            terminal.progress().set("trying " + (trials.size() + 1) + " of " + space.size());
            Trial trial = attempt(next);
            trials.add(trial);
            report = new Report(space, List.copyOf(trials), List.of());
            listener.accept(trial);
            closeAllButLeaders();
        }
    }

    private Duration left() {
        return budget.minusNanos(System.nanoTime() - start);
    }

    private Duration reserve() {
        Duration needed = max(TIME_FOR_LEADERS, round().multipliedBy(LEAST_ROUNDS));
        return min(needed, budget.dividedBy(4));
    }

    /** How long it takes to launch each leader once. */
    private Duration round() {
        double millis = report.standing().stream().mapToDouble(row -> row.times().median()).sum();
        return Duration.ofNanos((long) (millis * 1e6));
    }

    private static Duration min(Duration a, Duration b) {
        return Collections.min(List.of(a, b));
    }

    private static Duration max(Duration a, Duration b) {
        return Collections.max(List.of(a, b));
    }

    private void closeAllButLeaders() {
        List<Combination> leaders = report.standing().stream().map(Trial::combination).toList();
        for (Combination combination : List.copyOf(kept.keySet())) {
            if (!leaders.contains(combination))
                Objects.requireNonNull(kept.remove(combination)).kernel().program().close();
        }
    }

    private Trial attempt(Combination combination) throws IOException {
        Sizes sizes;
        Program program;
        try {
            sizes = new Sizes(combination, line.global.text(), line.arguments());
            program = device.build(input.sources(), combination.options(), IncludeResolver.files());
        } catch (BuildException | DataException e) {
            return drop(combination, e);
        }
        boolean isBound = firstTime != null;
        try {
            if (trials.isEmpty()) terminal.report(program.diagnostics());
            Kernel kernel = line.kernel(program);
            Bindings bindings = arguments.bind(kernel, sizes.arguments());
            var _ = wanted.of(bindings);
            isBound = true;
            return measure(
                    combination,
                    sizes,
                    line.launch(kernel, bindings, sizes.global(), sizes.local()));
        } catch (BuildException
                | LaunchException
                | ArgumentException
                | DeviceException
                | DataException
                | UsageException e) {
            // A wrong name or file is the command's fault, and would drop every combination.
            if (!isBound) throw e;
            return drop(combination, e);
        } finally {
            if (!kept.containsKey(combination)) program.close();
        }
    }

    private Trial measure(Combination combination, Sizes sizes, Launch given) {
        if (!line.choice.checksBounds()) {
            // An untried combination may well be out of bounds, and must not end the process.
            Kernel checked = given.kernel().program().kernel(given.kernel().name());
            runAfresh(compiled(given, checked));
        }
        Launch launch = compiled(given, given.kernel());
        Duration cold = runAfresh(launch);
        if (firstTime == null) arguments.forgetResult();
        String difference = arguments.check();
        if (difference != null)
            return new Trial.Dropped(combination, Trial.Cause.DIFFERS, difference);

        List<Duration> times = time(launch, cold);
        // A race may spoil only some launches.
        difference = arguments.check();
        if (difference != null && firstTime == null) throw new Unsteady(difference);
        if (difference != null)
            return new Trial.Dropped(combination, Trial.Cause.DIFFERS, difference);
        if (firstTime == null) firstTime = Collections.max(times);
        kept.put(combination, launch);
        return new Trial.Timed(combination, sizes, Times.of(times));
    }

    /** The first combination does not agree with itself, so no other can be judged. */
    static final class Unsteady extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unsteady(String difference) {
            super(difference);
        }
    }

    /** A launch whose code is ready, and which stops if it seems to hang. */
    private Launch compiled(Launch given, Kernel kernel) {
        kernel.withTimeout(timeout(left())).prepare(given.range(), given.bindings().values());
        Duration patience =
                firstTime == null
                        ? left().dividedBy(2)
                        : min(
                                firstTime.multipliedBy(HANG),
                                max(left(), firstTime.multipliedBy(HOPELESS)));
        return new Launch(
                kernel.withTimeout(timeout(patience)),
                given.bindings(),
                given.range(),
                given.guess());
    }

    private Duration timeout(Duration usual) {
        return Objects.requireNonNullElse(
                line.choice.timeout(), max(LEAST_TIMEOUT, Duration.ofSeconds(usual.toSeconds())));
    }

    private Duration runAfresh(Launch launch) {
        arguments.restoreAll();
        return launch.run();
    }

    private Duration runAgain(Launch launch) {
        arguments.restoreWritten();
        return launch.run();
    }

    /** The times of further launches, of which there is one at least. */
    private List<Duration> time(Launch launch, Duration cold) {
        List<Trial.Timed> leaders = report.standing();
        double hopeless =
                leaders.isEmpty()
                        ? Double.POSITIVE_INFINITY
                        : HOPELESS * leaders.getFirst().times().median();
        var times = new ArrayList<Duration>();
        long end = System.nanoTime() + TIME_FOR_EACH.toNanos();
        while (true) {
            times.add(runAgain(launch));
            if (times.size() == MOST_LAUNCHES) return times;
            if (System.nanoTime() - end < 0) continue;
            boolean isHopeless =
                    Timing.millis(Collections.min(times)) > hopeless
                            && Timing.millis(cold) > hopeless;
            if (times.size() >= LEAST_LAUNCHES || isHopeless || left().isNegative()) return times;
        }
    }

    private Trial drop(Combination combination, RuntimeException failure) {
        if (firstFailure == null) firstFailure = failure;
        String detail = String.valueOf(failure.getMessage());
        Trial.Cause cause = Trial.Cause.LAUNCH;
        if (failure instanceof BuildException) {
            cause = Trial.Cause.BUILD;
            detail =
                    detail.lines()
                            .filter(text -> text.contains("error: "))
                            .findFirst()
                            .orElse(detail)
                            .replaceFirst("error: ", "");
        } else if (failure instanceof LaunchException fault) {
            cause =
                    switch (fault.kind()) {
                        case LIMIT, UNSUPPORTED -> Trial.Cause.LAUNCH;
                        case TIMEOUT -> Trial.Cause.TIMEOUT;
                        case INTERRUPTED -> throw fault;
                        default -> Trial.Cause.FAULT;
                    };
            if (!fault.findings().isEmpty()) detail = fault.findings().getFirst().toString();
        }
        return new Trial.Dropped(combination, cause, detail.lines().findFirst().orElse(""));
    }

    /**
     * Times the leaders again by turns, so that a change in the machine's load or clock falls on
     * all alike.
     *
     * @param rounds how often each is launched, or 0 for as often as time allows
     */
    void timeLeaders(int rounds) {
        terminal.progress().set("timing the leaders again");
        // The last trial may have failed before its writes were seen.
        arguments.restoreAll();
        List<Trial.Timed> leaders = report.standing();
        Duration round = round();
        if (leaders.isEmpty()
                || (rounds == 0
                        && round.multipliedBy(LEAST_LAUNCHES)
                                        .compareTo(max(left(), budget.dividedBy(4)))
                                > 0)) return;
        var times = new ArrayList<List<Duration>>();
        for (int i = 0; i < leaders.size(); i++) times.add(new ArrayList<>());
        long end = System.nanoTime() + TIME_FOR_LEADERS.toNanos();
        for (int done = 0; rounds > 0 ? done < rounds : hasTimeForRound(done, end, round); done++) {
            for (int turn = 0; turn < leaders.size(); turn++) {
                int i = (turn + done) % leaders.size();
                times.get(i).add(runAgain(launchOf(leaders.get(i))));
            }
        }
        var again = new ArrayList<Trial.Timed>();
        for (int i = 0; i < leaders.size(); i++)
            again.add(
                    new Trial.Timed(
                            leaders.get(i).combination(),
                            leaders.get(i).sizes(),
                            Times.of(times.get(i))));
        report = new Report(report.space(), report.trials(), again);
    }

    private boolean hasTimeForRound(int done, long end, Duration round) {
        if (done < LEAST_LAUNCHES) return true;
        if (done == MOST_LAUNCHES || left().compareTo(round) < 0) return false;
        return done < LEAST_ROUNDS || System.nanoTime() - end < 0;
    }

    private Launch launchOf(Trial.Timed leader) {
        return Objects.requireNonNull(kept.get(leader.combination()));
    }

    /** What {@code --print} and {@code --save} ask for, from one more launch of a leader. */
    Results resultsOf(Trial.Timed leader) {
        Launch launch = launchOf(leader);
        Results results = wanted.of(launch.bindings());
        if (wanted.printed().isSet() || wanted.saved().isSet()) runAgain(launch);
        results.capture();
        return results;
    }
}
