package dev.quern.bench.speed;

import dev.quern.bench.peer.Peer;

import java.io.IOException;
import java.util.List;

/**
 * The program behind {@code scripts/bench --agreement}: the {@code vulkan} device's results beside
 * those of {@code cpu} and PoCL. It exits with 1 if any differs.
 */
public final class AgreementCommand {
    private AgreementCommand() {}

    public static void main(String[] args) throws IOException {
        boolean agree = true;
        for (Workload workload : AgreementWorkloads.all()) {
            try (var contest = new Contest(workload)) {
                contest.start(List.of(Worker.VULKAN, Worker.QUERN, Peer.POCL.label()));
                List<String> differences = contest.disagreements();
                System.out.println(
                        workload.name()
                                + ": "
                                + (differences.isEmpty()
                                        ? "agrees"
                                        : String.join("; ", differences)));
                agree &= differences.isEmpty();
            }
        }
        System.exit(agree ? 0 : 1);
    }
}
