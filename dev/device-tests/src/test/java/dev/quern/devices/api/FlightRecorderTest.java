package dev.quern.devices.api;

import static dev.quern.devices.Fixtures.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.source.BuildException;

import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

class FlightRecorderTest {
    @TempDir private Path folder;

    private static List<RecordedEvent> named(String name, List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.quern." + name))
                .toList();
    }

    @OnEveryDevice
    void aRecordingHasBuildsCompilationsAndLaunches(Device device) throws IOException {
        Path file = folder.resolve("quern.jfr");
        try (var recording = new Recording()) {
            recording.start();
            assertThrows(BuildException.class, () -> device.build("kernel void broken( {"));
            Kernel kernel =
                    kernel(
                            device,
                            "kernel void recorded(global int *p) { p[get_global_id(0)] = 1; }");
            Buffer buffer = device.allocate(32);
            kernel.run(Range.of(4), buffer);
            device.queue().run(kernel, Range.of(8), buffer).join();
            assertThrows(LaunchException.class, () -> kernel.run(Range.of(9), buffer));
            recording.stop();
            kernel.run(Range.of(4), buffer);
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        events.sort(Comparator.comparing(RecordedEvent::getStartTime));

        List<RecordedEvent> builds = named("Build", events);
        assertEquals(2, builds.size());
        assertTrue(builds.getFirst().getString("failure").contains("error"));
        assertNull(builds.getLast().getString("failure"));
        assertEquals("<source>", builds.getLast().getString("sources"));

        List<String> stages =
                named("Compilation", events).stream()
                        .map(event -> event.getString("kernel") + " " + event.getString("stage"))
                        .toList();
        assertTrue(
                stages.contains(device.findsBugs() ? "recorded preparation" : "recorded code"),
                stages.toString());

        List<RecordedEvent> launches = named("Launch", events);
        assertEquals(
                List.of(4L, 8L, 9L),
                launches.stream().map(event -> event.getLong("workItems")).toList());
        assertTrue(launches.getLast().getString("failure").contains("out of bounds"));
        for (RecordedEvent launch : launches) {
            assertEquals("recorded", launch.getString("kernel"));
            assertEquals(device.info().name(), launch.getString("device"));
            assertTrue(launch.getDuration().isPositive());
        }
    }
}
