package form;

import form.internal.Labels;

/** The front door of a small library that works by reflection. */
public final class Forms {
    public static String render(Object value) {
        return "<" + Labels.of(value.getClass()) + ">";
    }
}
