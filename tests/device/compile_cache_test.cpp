#include "device/compile_cache.hpp"

#include <future>

#include "support/devices.hpp"
#include "support/process.hpp"

namespace kerngauge::test {
namespace {

using device::CacheEntry;
namespace fs = std::filesystem;

fs::path only_file(const fs::path& folder) { return fs::directory_iterator(folder)->path(); }

TEST(CompileCache, AnEntryIsFoundByItsWholeIdentityOnly) {
  const Sandbox box;
  const std::string binary("a\n\0b", 4);
  CacheEntry(box / "cache", {"source", "sm_90"}).store(binary);
  EXPECT_EQ(CacheEntry(box / "cache", {"source", "sm_90"}).load(), binary);
  EXPECT_FALSE(CacheEntry(box / "cache", {"source", "sm_80"}).load());
  EXPECT_FALSE(CacheEntry(box / "cache", {"sources", "m_90"}).load());
}

TEST(CompileCache, ADamagedEntryIsAMissAndIsReplaced) {
  const Sandbox box;
  const CacheEntry entry(box / "cache", {"source"});
  entry.store("binary");
  CacheEntry(box / "other", {"other source"}).store("binary");
  const fs::path file = only_file(box / "cache");
  const std::string whole = read_file(file);
  for (const std::string& damaged :
       {std::string(), whole.substr(0, 30), whole.substr(0, whole.size() - 1), whole + "x",
        read_file(only_file(box / "other"))}) {
    write_file(file, damaged);
    EXPECT_FALSE(entry.load()) << damaged;
    entry.store("binary");
    EXPECT_EQ(entry.load(), "binary");
  }
}

TEST(CompileCache, ReadersSeeWholeEntriesWhileOthersWrite) {
  const Sandbox box;
  const CacheEntry entry(box / "cache", {"source"});
  entry.store(std::string(100'000, 'a'));
  const auto misses = [&](char letter) {
    int count = 0;
    for (int i = 0; i < 50; ++i) {
      entry.store(std::string(100'000, letter));
      count += entry.load() ? 0 : 1;
    }
    return count;
  };
  auto other = std::async(std::launch::async, misses, 'b');
  EXPECT_EQ(misses('c'), 0);
  EXPECT_EQ(other.get(), 0);
  EXPECT_EQ(std::distance(fs::directory_iterator(box / "cache"), {}), 1);
}

TEST(CompileCache, AFolderThatCannotBeMadeCostsOnlyTime) {
  const Sandbox box;
  write_file(box / "file", "");
  const CacheEntry entry(box / "file/cache", {"source"});
  entry.store("binary");
  EXPECT_FALSE(entry.load());
}

TEST_ON(kernel_devices(), CachedRuns);

TEST_P(CachedRuns, ShareEntriesAndSurviveDamageToThem) {
  const Sandbox box;
  const std::string run =
      "KERNGAUGE_CACHE=cache kerngauge run aes-128-ctr --set bytes=999 --profile -d " + GetParam() +
      " --json - --seed ";
  const auto cached = [&](const std::string& seed) {
    const Outcome outcome = box.run(run + seed);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out.find("\"cached\": true") != std::string::npos;
  };
  EXPECT_EQ(box.run(run + "1 & " + run + "1 && wait $!").status, 0);
  EXPECT_TRUE(cached("2")) << "another key must not make another kernel";
  for (const auto& entry : fs::directory_iterator(box / "cache")) fs::resize_file(entry, 200);
  EXPECT_FALSE(cached("1"));
  EXPECT_TRUE(cached("1"));
}

}  // namespace
}  // namespace kerngauge::test
