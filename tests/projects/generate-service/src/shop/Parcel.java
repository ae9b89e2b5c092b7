/*
 * Copyright the shop.
 */
package shop;

public final class Parcel {
    private final String city;
    private final int grams;

    private Parcel(Builder builder) {
        city = builder.city;
        grams = builder.grams;
    }

    public static Builder builder() {
        return new Builder();
    }

    public String label() {
        return grams > 1000 ? "heavy, to " + city : "to " + city;
    }

    public static final class Builder {
        private String city;
        private int grams;

        private Builder() {}

        public Builder city(String city) {
            this.city = city;
            return this;
        }

        public Builder grams(int grams) {
            this.grams = grams;
            return this;
        }

        public Parcel build() {
            if (city == null) {
                throw new IllegalStateException("city is missing");
            }
            return new Parcel(this);
        }
    }
}
