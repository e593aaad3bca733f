package dev.quern.cli.profile;

import dev.quern.cli.host.Timing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A kernel's profile.
 *
 * @param device the device's description
 * @param launches how many were sampled
 */
public record Report(
        String kernel,
        String device,
        int launches,
        Timing timing,
        SourceProfile source,
        Roofline roofline) {
    /** With fewer, a share may be out by ten points. */
    private static final int FEW_SAMPLES = 100;

    /** How the profile was made, as one line. */
    String summary() {
        return "cpu (%s): min %s ms, median %s ms of %s %s; %s %s%s"
                .formatted(
                        device,
                        Figures.of(timing.min()),
                        Figures.of(timing.median()),
                        launches,
                        launches == 1 ? "launch" : "launches",
                        source.samples(),
                        source.samples() == 1 ? "sample" : "samples",
                        source.samples() < FEW_SAMPLES ? ", which is too few to trust" : "");
    }

    /** The fields of the command's object. */
    public Map<String, Object> toJson() {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("launches", launches);
        fields.put("min_ms", timing.min());
        fields.put("median_ms", timing.median());
        fields.put("samples", source.samples());
        fields.put(
                "lines",
                source.hottest().stream()
                        .map(line -> placed(line, "share", line.share()))
                        .toList());
        fields.put("remarks", remarks());
        fields.putAll(roofline.toJson());
        return fields;
    }

    private List<Object> remarks() {
        var remarks = new ArrayList<Object>();
        for (SourceProfile.File file : source.files()) {
            for (SourceProfile.Line line : file.lines()) {
                for (String remark : line.remarks()) remarks.add(placed(line, "message", remark));
            }
        }
        return remarks;
    }

    private static Map<String, Object> placed(SourceProfile.Line line, String key, Object value) {
        var fields = new LinkedHashMap<String, Object>();
        fields.put("file", line.place().file());
        fields.put("line", line.number());
        fields.put(key, value);
        return fields;
    }
}
