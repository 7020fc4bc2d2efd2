<?xml version="1.0" encoding="utf-8"?>
<testsuites name="stochcheck" time="32.930" tests="173" failures="0" errors="0">
  <testsuite name="stochcheck.tweedie" tests="44" failures="0" errors="0" skipped="0" time="13.140" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.tweedie" name="tweedie.params" time="0.052" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var" time="0.045" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0" time="0.040" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf" time="0.236" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf" time="0.293" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf" time="0.289" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf" time="0.113" />
    <testcase classname="stochcheck.tweedie" name="tweedie.endpoints" time="0.069" />
    <testcase classname="stochcheck.tweedie" name="tweedie.arguments_unchanged" time="0.033" />
    <testcase classname="stochcheck.tweedie" name="tweedie.batches" time="0.434" />
    <testcase classname="stochcheck.tweedie" name="tweedie.many_points" time="0.101" />
    <testcase classname="stochcheck.tweedie" name="tweedie.successive_calls" time="0.343" />
    <testcase classname="stochcheck.tweedie" name="tweedie.own_answers" time="0.008" />
    <testcase classname="stochcheck.tweedie" name="tweedie.shape" time="0.025" />
    <testcase classname="stochcheck.tweedie" name="tweedie.reproducible" time="0.045" />
    <testcase classname="stochcheck.tweedie" name="tweedie.complement" time="0.079" />
    <testcase classname="stochcheck.tweedie" name="tweedie.round_trip" time="0.053" />
    <testcase classname="stochcheck.tweedie" name="tweedie.integral" time="0.063" />
    <testcase classname="stochcheck.tweedie" name="tweedie.scaling" time="0.104" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row" time="1.116" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean" time="1.417" />
    <testcase classname="stochcheck.tweedie" name="tweedie.variance" time="1.043" />
    <testcase classname="stochcheck.tweedie" name="tweedie.zero_mass" time="0.112" />
    <testcase classname="stochcheck.tweedie" name="tweedie.distribution" time="1.840" />
    <testcase classname="stochcheck.tweedie" name="tweedie.convolution" time="0.130" />
    <testcase classname="stochcheck.tweedie" name="tweedie.independence" time="0.315" />
    <testcase classname="stochcheck.tweedie" name="tweedie.small_calls" time="0.602" />
    <testcase classname="stochcheck.tweedie" name="tweedie.large_calls" time="0.476" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws" time="0.642" />
    <testcase classname="stochcheck.tweedie" name="tweedie.params_accuracy" time="0.045" />
    <testcase classname="stochcheck.tweedie" name="tweedie.mean_var_accuracy" time="0.064" />
    <testcase classname="stochcheck.tweedie" name="tweedie.p0_accuracy" time="0.037" />
    <testcase classname="stochcheck.tweedie" name="tweedie.logpdf_accuracy" time="0.218" />
    <testcase classname="stochcheck.tweedie" name="tweedie.cdf_accuracy" time="0.253" />
    <testcase classname="stochcheck.tweedie" name="tweedie.sf_accuracy" time="0.251" />
    <testcase classname="stochcheck.tweedie" name="tweedie.ppf_accuracy" time="0.110" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_few" time="0.108" />
    <testcase classname="stochcheck.tweedie" name="tweedie.far_tails" time="0.157" />
    <testcase classname="stochcheck.tweedie" name="tweedie.below_zero" time="0.042" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme" time="0.211" />
    <testcase classname="stochcheck.tweedie" name="tweedie.input_forms" time="0.065" />
    <testcase classname="stochcheck.tweedie" name="tweedie.invalid" time="0.020" />
    <testcase classname="stochcheck.tweedie" name="tweedie.per_row_draws_few" time="1.298" />
    <testcase classname="stochcheck.tweedie" name="tweedie.extreme_draws" time="0.143" />
  </testsuite>
  <testsuite name="stochcheck.gem" tests="15" failures="0" errors="0" skipped="0" time="2.814" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.gem" name="gem.truncated" time="0.022" />
    <testcase classname="stochcheck.gem" name="gem.shape" time="0.024" />
    <testcase classname="stochcheck.gem" name="gem.reproducible" time="0.056" />
    <testcase classname="stochcheck.gem" name="gem.own_answers" time="0.001" />
    <testcase classname="stochcheck.gem" name="gem.first_weight" time="0.114" />
    <testcase classname="stochcheck.gem" name="gem.second_weight" time="0.419" />
    <testcase classname="stochcheck.gem" name="gem.later_weight" time="0.186" />
    <testcase classname="stochcheck.gem" name="gem.fractions" time="0.541" />
    <testcase classname="stochcheck.gem" name="gem.independent_fractions" time="0.238" />
    <testcase classname="stochcheck.gem" name="gem.remainder" time="0.156" />
    <testcase classname="stochcheck.gem" name="gem.independence" time="0.215" />
    <testcase classname="stochcheck.gem" name="gem.small_calls" time="0.330" />
    <testcase classname="stochcheck.gem" name="gem.large_calls" time="0.328" />
    <testcase classname="stochcheck.gem" name="gem.invalid" time="0.003" />
    <testcase classname="stochcheck.gem" name="gem.extreme" time="0.181" />
  </testsuite>
  <testsuite name="stochcheck.crp" tests="21" failures="0" errors="0" skipped="0" time="2.794" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.crp" name="crp.labels" time="0.021" />
    <testcase classname="stochcheck.crp" name="crp.reproducible" time="0.020" />
    <testcase classname="stochcheck.crp" name="crp.logpmf" time="0.177" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables" time="0.025" />
    <testcase classname="stochcheck.crp" name="crp.successive_calls" time="0.036" />
    <testcase classname="stochcheck.crp" name="crp.own_answers" time="0.006" />
    <testcase classname="stochcheck.crp" name="crp.arguments_unchanged" time="0.044" />
    <testcase classname="stochcheck.crp" name="crp.mean_tables" time="0.283" />
    <testcase classname="stochcheck.crp" name="crp.concentration" time="0.344" />
    <testcase classname="stochcheck.crp" name="crp.table_count" time="0.439" />
    <testcase classname="stochcheck.crp" name="crp.ewens" time="0.238" />
    <testcase classname="stochcheck.crp" name="crp.exchangeability" time="0.176" />
    <testcase classname="stochcheck.crp" name="crp.seating" time="0.347" />
    <testcase classname="stochcheck.crp" name="crp.independence" time="0.113" />
    <testcase classname="stochcheck.crp" name="crp.logpmf_accuracy" time="0.157" />
    <testcase classname="stochcheck.crp" name="crp.expected_tables_accuracy" time="0.028" />
    <testcase classname="stochcheck.crp" name="crp.extreme_logpmf" time="0.143" />
    <testcase classname="stochcheck.crp" name="crp.extreme_expected_tables" time="0.036" />
    <testcase classname="stochcheck.crp" name="crp.input_forms" time="0.034" />
    <testcase classname="stochcheck.crp" name="crp.invalid" time="0.005" />
    <testcase classname="stochcheck.crp" name="crp.extreme_draws" time="0.122" />
  </testsuite>
  <testsuite name="stochcheck.dp" tests="12" failures="0" errors="0" skipped="0" time="2.172" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.dp" name="dp.shape" time="0.065" />
    <testcase classname="stochcheck.dp" name="dp.equal_atoms" time="0.010" />
    <testcase classname="stochcheck.dp" name="dp.own_answers" time="0.002" />
    <testcase classname="stochcheck.dp" name="dp.reproducible" time="0.042" />
    <testcase classname="stochcheck.dp" name="dp.weights" time="0.506" />
    <testcase classname="stochcheck.dp" name="dp.atoms" time="0.194" />
    <testcase classname="stochcheck.dp" name="dp.atoms_independent" time="0.188" />
    <testcase classname="stochcheck.dp" name="dp.set_mass" time="0.230" />
    <testcase classname="stochcheck.dp" name="dp.ties" time="0.258" />
    <testcase classname="stochcheck.dp" name="dp.independence" time="0.288" />
    <testcase classname="stochcheck.dp" name="dp.invalid" time="0.004" />
    <testcase classname="stochcheck.dp" name="dp.extreme" time="0.385" />
  </testsuite>
  <testsuite name="stochcheck.gp" tests="38" failures="0" errors="0" skipped="0" time="23.628" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel" time="0.200" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel" time="0.224" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel" time="0.202" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel" time="0.177" />
    <testcase classname="stochcheck.gp" name="gp.posterior" time="3.091" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood" time="1.534" />
    <testcase classname="stochcheck.gp" name="gp.arguments_unchanged" time="0.239" />
    <testcase classname="stochcheck.gp" name="gp.valid_covariance" time="0.051" />
    <testcase classname="stochcheck.gp" name="gp.shrinks_and_reverts" time="0.072" />
    <testcase classname="stochcheck.gp" name="gp.order" time="0.044" />
    <testcase classname="stochcheck.gp" name="gp.linearity" time="0.083" />
    <testcase classname="stochcheck.gp" name="gp.shift" time="0.082" />
    <testcase classname="stochcheck.gp" name="gp.successive_calls" time="0.516" />
    <testcase classname="stochcheck.gp" name="gp.own_answers" time="0.008" />
    <testcase classname="stochcheck.gp" name="gp.prior_shape" time="0.077" />
    <testcase classname="stochcheck.gp" name="gp.prior_reproducible" time="0.156" />
    <testcase classname="stochcheck.gp" name="gp.posterior_shape" time="0.083" />
    <testcase classname="stochcheck.gp" name="gp.posterior_reproducible" time="0.284" />
    <testcase classname="stochcheck.gp" name="gp.prior_variance" time="2.354" />
    <testcase classname="stochcheck.gp" name="gp.prior_distribution" time="0.603" />
    <testcase classname="stochcheck.gp" name="gp.prior_independence" time="0.188" />
    <testcase classname="stochcheck.gp" name="gp.prior_small_calls" time="0.523" />
    <testcase classname="stochcheck.gp" name="gp.prior_large_calls" time="0.227" />
    <testcase classname="stochcheck.gp" name="gp.posterior_variance" time="4.291" />
    <testcase classname="stochcheck.gp" name="gp.posterior_distribution" time="1.132" />
    <testcase classname="stochcheck.gp" name="gp.posterior_independence" time="0.255" />
    <testcase classname="stochcheck.gp" name="gp.posterior_small_calls" time="0.796" />
    <testcase classname="stochcheck.gp" name="gp.posterior_large_calls" time="0.287" />
    <testcase classname="stochcheck.gp" name="gp.rbf_kernel_accuracy" time="0.197" />
    <testcase classname="stochcheck.gp" name="gp.matern12_kernel_accuracy" time="0.193" />
    <testcase classname="stochcheck.gp" name="gp.matern32_kernel_accuracy" time="0.200" />
    <testcase classname="stochcheck.gp" name="gp.matern52_kernel_accuracy" time="0.198" />
    <testcase classname="stochcheck.gp" name="gp.posterior_accuracy" time="2.999" />
    <testcase classname="stochcheck.gp" name="gp.log_marginal_likelihood_accuracy" time="1.521" />
    <testcase classname="stochcheck.gp" name="gp.extreme" time="0.259" />
    <testcase classname="stochcheck.gp" name="gp.input_forms" time="0.082" />
    <testcase classname="stochcheck.gp" name="gp.invalid" time="0.021" />
    <testcase classname="stochcheck.gp" name="gp.extreme_draws" time="0.179" />
  </testsuite>
  <testsuite name="stochcheck.mixture" tests="43" failures="0" errors="0" skipped="0" time="16.467" timestamp="2027-01-04T17:55:32">
    <properties>
      <property name="subject" value="stochref" />
      <property name="level" value="strict" />
      <property name="profile" value="default" />
      <property name="seed" value="4225068489011425" />
    </properties>
    <testcase classname="stochcheck.mixture" name="mixture.log_density" time="0.888" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior" time="0.780" />
    <testcase classname="stochcheck.mixture" name="mixture.edge_of_support" time="0.048" />
    <testcase classname="stochcheck.mixture" name="mixture.shape" time="0.053" />
    <testcase classname="stochcheck.mixture" name="mixture.reproducible" time="0.122" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores" time="0.276" />
    <testcase classname="stochcheck.mixture" name="mixture.object_batches" time="0.060" />
    <testcase classname="stochcheck.mixture" name="mixture.object_enumerator" time="0.184" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step" time="1.600" />
    <testcase classname="stochcheck.mixture" name="mixture.monotone" time="0.292" />
    <testcase classname="stochcheck.mixture" name="mixture.em_gains" time="0.541" />
    <testcase classname="stochcheck.mixture" name="mixture.object_update" time="0.191" />
    <testcase classname="stochcheck.mixture" name="mixture.object_estimate" time="0.363" />
    <testcase classname="stochcheck.mixture" name="mixture.object_gains" time="0.081" />
    <testcase classname="stochcheck.mixture" name="mixture.object_engine" time="0.096" />
    <testcase classname="stochcheck.mixture" name="mixture.object_combine" time="0.247" />
    <testcase classname="stochcheck.mixture" name="mixture.object_keys" time="0.166" />
    <testcase classname="stochcheck.mixture" name="mixture.object_weights" time="0.126" />
    <testcase classname="stochcheck.mixture" name="mixture.object_initialize" time="0.081" />
    <testcase classname="stochcheck.mixture" name="mixture.order" time="0.094" />
    <testcase classname="stochcheck.mixture" name="mixture.equivariance" time="0.084" />
    <testcase classname="stochcheck.mixture" name="mixture.repeated_rows" time="0.318" />
    <testcase classname="stochcheck.mixture" name="mixture.many_rows" time="0.044" />
    <testcase classname="stochcheck.mixture" name="mixture.successive_calls" time="0.306" />
    <testcase classname="stochcheck.mixture" name="mixture.own_answers" time="0.007" />
    <testcase classname="stochcheck.mixture" name="mixture.arguments_unchanged" time="0.076" />
    <testcase classname="stochcheck.mixture" name="mixture.families" time="0.525" />
    <testcase classname="stochcheck.mixture" name="mixture.distribution" time="0.943" />
    <testcase classname="stochcheck.mixture" name="mixture.one_family" time="0.826" />
    <testcase classname="stochcheck.mixture" name="mixture.shares" time="0.304" />
    <testcase classname="stochcheck.mixture" name="mixture.independence" time="0.456" />
    <testcase classname="stochcheck.mixture" name="mixture.small_calls" time="0.597" />
    <testcase classname="stochcheck.mixture" name="mixture.large_calls" time="0.546" />
    <testcase classname="stochcheck.mixture" name="mixture.object_draws" time="0.501" />
    <testcase classname="stochcheck.mixture" name="mixture.log_density_accuracy" time="0.870" />
    <testcase classname="stochcheck.mixture" name="mixture.posterior_accuracy" time="0.750" />
    <testcase classname="stochcheck.mixture" name="mixture.object_scores_accuracy" time="0.310" />
    <testcase classname="stochcheck.mixture" name="mixture.em_step_accuracy" time="1.603" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme" time="0.521" />
    <testcase classname="stochcheck.mixture" name="mixture.input_forms" time="0.095" />
    <testcase classname="stochcheck.mixture" name="mixture.unsupported_rows" time="0.206" />
    <testcase classname="stochcheck.mixture" name="mixture.invalid" time="0.036" />
    <testcase classname="stochcheck.mixture" name="mixture.extreme_draws" time="0.254" />
  </testsuite>
</testsuites>
