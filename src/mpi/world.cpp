#include "mpi/world.hpp"

#include <mpi.h>

#include <cstdlib>
#include <numeric>
#include <thread>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"

namespace kerngauge::mpi {
namespace {

int length_of(const std::string& text) { return static_cast<int>(text.size()); }

/// MPI ends the job at any error of its own, so no call's result is looked at.
class World final : public cli::Ranks {
 public:
  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank_);
    MPI_Comm_free(&machine);
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// The first rank to leave with a failure has the others killed, so they wait for the leader.
  ~World() override {
    meet();
    MPI_Finalize();
  }

  [[nodiscard]] unsigned rank() const override { return static_cast<unsigned>(rank_); }
  [[nodiscard]] unsigned local_rank() const override { return static_cast<unsigned>(local_rank_); }

  /// MPI's own barrier spins, and would take a core from a rank that is still measuring.
  void meet() override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  std::vector<std::string> share(const std::string& text) override {
    meet();
    const int length = length_of(text);
    std::vector<int> lengths(static_cast<std::size_t>(size_));
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), starts.begin(), 0);
    std::string all(static_cast<std::size_t>(starts.back() + lengths.back()), '\0');
    MPI_Allgatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(),
                   MPI_CHAR, MPI_COMM_WORLD);
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < lengths.size(); ++i)
      texts.emplace_back(all.data() + starts[i], lengths[i]);
    return texts;
  }

  /// One by one, because together they may be longer than an int can count.
  std::vector<std::string> gather(const std::string& text) override {
    meet();
    if (rank_ != 0) {
      MPI_Send(text.data(), length_of(text), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
      return {};
    }
    std::vector<std::string> texts{text};
    for (int sender = 1; sender < size_; ++sender) {
      MPI_Status status{};
      int length = 0;
      MPI_Probe(sender, 0, MPI_COMM_WORLD, &status);
      MPI_Get_count(&status, MPI_CHAR, &length);
      MPI_Recv(texts.emplace_back(length, '\0').data(), length, MPI_CHAR, sender, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
    }
    return texts;
  }

  void abort() override { MPI_Abort(MPI_COMM_WORLD, cli::failed); }

 private:
  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
};

}  // namespace

int program(int argc, char** argv, const suites::Catalog& catalog) {
  // A worker is this program too, and is no rank.
  if (argc > 1 && std::string_view(argv[1]) == "worker") return cli::program(argc, argv, catalog);
  // mpirun gives a rank a terminal, even where its own output goes to a file.
  setenv("NO_COLOR", "1", 0);
  World world;
  return cli::program(argc, argv, catalog, &world);
}

}  // namespace kerngauge::mpi
