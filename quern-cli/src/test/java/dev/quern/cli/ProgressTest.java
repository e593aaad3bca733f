package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

class ProgressTest {
    @Test
    void theLineGivesWayToOutputAndIsGoneAtTheEnd() throws IOException {
        var screen = new ByteArrayOutputStream();
        var progress = new Progress(screen);
        OutputStream out = progress.share(screen);
        progress.set("building");
        progress.draw(Duration.ofMillis(1500));
        out.write("half ".getBytes(UTF_8));
        progress.draw(Duration.ofSeconds(2));
        out.write("a line\n".getBytes(UTF_8));
        progress.draw(Duration.ofSeconds(3));
        progress.end();
        assertFalse(progress.draw(Duration.ofSeconds(4)));
        assertEquals(
                "<quern: building (1 s)<half a line\n<quern: building (3 s)<",
                screen.toString(UTF_8).replace("\r\033[K", "<"));
    }
}
