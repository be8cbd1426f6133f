#include <iostream>

#include <CLI/CLI.hpp>

#include "driver/bench_command.hpp"
#include "driver/ranks.hpp"
#include "driver/run_command.hpp"

namespace lbm {
namespace {

enum ExitCode { finished = 0, internal_fault = 1, bad_input = 2, lacking_resources = 3, diverged = 4 };

/// An option that takes one of some words, and sets `target` to the value of the same place in its enum.
template <class Enum>
void add_choice(CLI::App& command, const std::string& name, Enum& target,
                const std::vector<std::string>& words, const std::string& help) {
  const auto set = [&target, words](const std::string& word) {
    target = static_cast<Enum>(std::find(words.begin(), words.end(), word) - words.begin());
  };
  command.add_option_function<std::string>(name, set, help)->check(CLI::IsMember(words));
}

void add_run(CLI::App& app, RunOptions& options) {
  CLI::App& run = *app.add_subcommand("run", "Run a case");
  run.add_option("case", options.case_file, "The case file")->required()->type_name("CASE.yaml");
  run.add_option("--set", options.overrides,
                 "Change a key of the case; VALUE is YAML, and null removes the key")
      ->type_name("KEY.PATH=VALUE")
      ->allow_extra_args(false);
  run.add_option("--output", options.output, "The results folder (default: results/NAME)")->type_name("DIR");
  run.add_flag("--overwrite", options.overwrite, "Remove earlier results instead of moving them to DIR.N");
  run.add_flag("--quiet", options.quiet, "Print only warnings and errors");
  run.callback([&] { run_case(options); });
}

void add_bench(CLI::App& app, BenchOptions& options) {
  CLI::App& bench = *app.add_subcommand("bench", "Time the solver's step beside this machine's copy rate");
  bench.add_option("--cells", options.cells, "Cells along each side (default: 450 on a GPU, 160 on a CPU)")
      ->check(CLI::Range(4, 100'000));
  add_choice(bench, "--device", options.device, {"auto", "gpu", "cpu"}, "Where to run");
  add_choice(bench, "--layout", options.layout, {"auto", "distributions", "compact"},
             "How the flow is stored");
  bench.add_flag("--general", options.general, "Give each cell a viscosity and a force of its own");
  add_choice(bench, "--precision", options.precision, {"single", "double"}, "The size of a number");
  bench.add_flag("--json", options.json, "Print the result as JSON");
  bench.callback([&] { run_bench(options); });
}

void run_command_line(int argc, char** argv) {
  CLI::App app("lbm: a lattice Boltzmann airflow solver", "lbm");
  app.set_version_flag("--version", "lbm " LBM_VERSION);
  app.require_subcommand(0, 1);
  RunOptions run;
  BenchOptions bench;
  add_run(app, run);
  add_bench(app, bench);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    const std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(std::string(error.what()) + ". See `lbm " + command + "--help`.");
  }
  if (app.get_subcommands().empty())
    throw InputError("Name a command, as in `lbm run case.yaml`. See `lbm --help`.");
}

}  // namespace
}  // namespace lbm

int main(int argc, char** argv) {
  const lbm::Ranks ranks;
  const auto report = [&](lbm::ExitCode code, const char* lead, const char* message) {
    if (ranks.is_first()) std::cerr << lead << message << '\n';
    return code;
  };
  try {
    if (ranks.count() > 1) {
      throw lbm::InputError(
          "This version of lbm runs on one MPI rank only. Start it without mpirun, or with -n 1.");
    }
    lbm::run_command_line(argc, argv);
    return lbm::finished;
  } catch (const lbm::InputError& error) {
    return report(lbm::bad_input, "Error: ", error.what());
  } catch (const lbm::ResourceError& error) {
    return report(lbm::lacking_resources, "Error: ", error.what());
  } catch (const std::filesystem::filesystem_error& error) {
    return report(lbm::lacking_resources, "Error: ", error.what());
  } catch (const std::bad_alloc&) {
    return report(lbm::lacking_resources,
                  "Error: ", "The host ran out of memory. Take larger cells, or free some.");
  } catch (const lbm::DivergenceError& error) {
    return report(lbm::diverged, "Error: ", error.what());
  } catch (const std::exception& error) {
    return report(lbm::internal_fault, "Internal fault in lbm: ", error.what());
  }
}
