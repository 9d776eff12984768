#include "base/quantity.h"

#include <gmock/gmock.h>

#include "base/csv.h"
#include "base/words.h"
#include "support/fixtures.h"

namespace weft::test {
namespace {

using testing::HasSubstr;

std::int64_t parsed(const char* text, Dimension dimension) {
  return parse_quantity(text, dimension, {"f", 1, 1});
}

std::string refusal(const char* text, Dimension dimension) {
  return error_of([&] { parsed(text, dimension); });
}

TEST(Quantity, ReadsDecimalAndBinaryUnitsExactly) {
  EXPECT_EQ(parsed("20 MB", Dimension::size), 20'000'000);
  EXPECT_EQ(parsed("1.5GiB", Dimension::size), 3LL << 29);
  EXPECT_EQ(parsed("4096", Dimension::size), 4096);
  EXPECT_EQ(parsed("2e6", Dimension::size), 2'000'000);
  EXPECT_EQ(parsed("1.6T", Dimension::speed), 1'600'000'000'000);
  EXPECT_EQ(parsed("450 GB/s", Dimension::bandwidth), 3'600'000'000'000);
  EXPECT_EQ(parsed("0.000025ms", Dimension::time), 25'000);
  EXPECT_EQ(parsed("3.33 µs", Dimension::time), 3'330'000);
  EXPECT_EQ(parsed("45 kW", Dimension::power), 45'000'000);
}

TEST(Quantity, RefusesAWrongOrMissingUnitWithAHint) {
  EXPECT_EQ(refusal("64M", Dimension::size),
            "f:1:1: error: 'M' is not a unit of size; did you mean 'MB' or 'MiB'?");
  EXPECT_THAT(refusal("64 Mb", Dimension::size), HasSubstr("did you mean 'MB'?"));
  EXPECT_THAT(refusal("400 GB/s", Dimension::speed), HasSubstr("did you mean 'Gb/s'?"));
  EXPECT_THAT(refusal("45 kW", Dimension::speed), HasSubstr("write it like 400G"));
  EXPECT_THAT(refusal("400", Dimension::speed), HasSubstr("has no unit"));
  EXPECT_THAT(refusal("1,5 GB", Dimension::size), HasSubstr("ambiguous"));
  EXPECT_THAT(refusal("1.5", Dimension::size), HasSubstr("whole number of bytes"));
  EXPECT_THAT(refusal("1e30 TiB", Dimension::size), HasSubstr("too large"));
  EXPECT_THAT(refusal("99999999999999999999999999999999999999999", Dimension::size),
              HasSubstr("too large"));
}

TEST(Quantity, ReadsWholeNumbersAsDecimal) {
  EXPECT_EQ(parse_integer("010"), 10);
  EXPECT_EQ(parse_integer("1_024"), 1024);
  EXPECT_EQ(parse_integer("128.0"), 128);
  for (const char* text : {"1.5", "1.000", "1,024", "0x10", "", "12 servers"})
    EXPECT_EQ(parse_integer(text), std::nullopt) << text;
}

TEST(Quantity, ReadsRatiosFractionsAndPercentages) {
  EXPECT_EQ(parse_number("3:2"), 1.5);
  EXPECT_EQ(parse_number("1/8"), 0.125);
  EXPECT_EQ(parse_number("25 %"), 0.25);
  for (const char* text : {"2:0", "nan", "inf", "2:", "x"})
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
}

TEST(Quantity, PrintsInTheUnitThatWasLikelyMeant) {
  EXPECT_EQ(to_string(mebibytes(64)), "64 MiB");
  EXPECT_EQ(to_string(Bytes{64'000'000}), "64 MB");
  EXPECT_EQ(to_string(gbps(1600)), "1.6T");
  EXPECT_EQ(to_string(Duration{48'939'500}), "48.94 us");
  EXPECT_EQ(with_commas(1'234'567), "1,234,567");
}

TEST(Csv, KeepsTextAsText) {
  std::string table;
  append_csv_row(table, {"a,b", "say \"hi\"", "=1+1", "", "plain"});
  EXPECT_EQ(table, "\"a,b\",\"say \"\"hi\"\"\",'=1+1,,plain\n");
}

}  // namespace
}  // namespace weft::test
