//! The Fréchet distance between the Gaussians fitted to two samples.

use nalgebra::{DMatrix, DVector};

pub struct Gaussian {
    mean: DVector<f64>,
    covariance: DMatrix<f64>,
}

/// A matrix's eigenvectors, and the roots of its eigenvalues. Rounding leaves those of a singular one on both sides of 0.
fn roots(matrix: DMatrix<f64>) -> (DMatrix<f64>, DVector<f64>) {
    let eigen = matrix.symmetric_eigen();
    (eigen.eigenvectors, eigen.eigenvalues.map(|value| value.max(0.0).sqrt()))
}

impl Gaussian {
    /// With the unbiased covariance, or none for a single row.
    pub fn fit(values: &[f32], dim: usize) -> Self {
        let rows = values.len() / dim;
        let column = |column: usize| values[column..].iter().step_by(dim).map(|&value| f64::from(value));
        let mean = DVector::from_fn(dim, |at, _| column(at).sum::<f64>() / rows as f64);
        let centred = DMatrix::from_fn(rows, dim, |row, at| f64::from(values[row * dim + at]) - mean[at]);
        Self { mean, covariance: centred.tr_mul(&centred) / (rows - 1).max(1) as f64 }
    }

    pub fn mean(&self, at: usize) -> f64 {
        self.mean[at]
    }

    pub fn variance(&self, at: usize) -> f64 {
        self.covariance[(at, at)]
    }

    /// ‖μ₁ - μ₂‖² + tr(Σ₁ + Σ₂ - 2 (Σ₁Σ₂)^½), which is a squared distance, as in FID.
    pub fn frechet(&self, other: &Self) -> f64 {
        // With Σ₁ = R Rᵀ, the symmetric Rᵀ Σ₂ R has the eigenvalues of Σ₁Σ₂.
        let (vectors, scales) = roots(self.covariance.clone());
        let root = vectors.map_with_location(|_, column, value| value * scales[column]);
        let shared = roots(root.tr_mul(&other.covariance.tr_mul(&root))).1.sum();
        let apart = |at: usize| (self.mean(at) - other.mean(at)).powi(2) + self.variance(at) + other.variance(at);
        ((0..self.mean.len()).map(apart).sum::<f64>() - 2.0 * shared).max(0.0)
    }
}
