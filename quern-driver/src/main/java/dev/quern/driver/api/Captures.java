package dev.quern.driver.api;

import dev.quern.driver.record.Capture;
import dev.quern.driver.record.SavedLaunch;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Inspected;
import dev.quern.runtime.core.KernelLaunch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What {@code quern exec --capture} asks of this process. Without it, this class is not loaded. */
final class Captures {
    private static final List<Capture> ALL = requested();

    private Captures() {}

    private static List<Capture> requested() {
        var all = new ArrayList<Capture>();
        for (String request : Settings.CAPTURES.strip().split(" ", -1)) {
            String[] parts = request.split(":", 2);
            long launch = parts.length == 1 ? 1 : Long.parseLong(parts[1]);
            all.add(
                    new Capture(
                            parts[0],
                            launch,
                            SavedLaunch.folder(Path.of(Settings.RECORDS), all.size())));
        }
        return all;
    }

    /** The launch, or a command that also saves it if it is one that was asked for. */
    static Command watch(KernelLaunch launch, ClDevice device) {
        String name = launch.kernel().info().name();
        List<Capture> waiting = ALL.stream().filter(each -> each.awaits(name)).toList();
        if (waiting.isEmpty()) return launch;
        SavedLaunch.Text text = Origins.of(launch.kernel().program().binary());
        return new Inspected(
                launch,
                (state, work) -> {
                    Runnable all = work;
                    for (Capture capture : waiting) {
                        Runnable inner = all;
                        all = () -> capture.around(state, device.request, text, inner);
                    }
                    all.run();
                });
    }
}
