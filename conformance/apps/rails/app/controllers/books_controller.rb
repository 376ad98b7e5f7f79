class BooksController < ApplicationController
  skip_before_action :authenticate_user!, only: %i[index show]
  before_action :load_book, only: %i[edit update destroy publish]
  before_action :demand_editor, only: :drafts

  def index = render(plain: "handler-ran")
  def show = render(plain: "handler-ran")
  def drafts = render(plain: "handler-ran")

  def new
    authorize Book
    render plain: "handler-ran"
  end

  def create
    authorize Book.new
    render plain: "handler-ran"
  end

  def edit
    authorize @book
    render plain: "handler-ran"
  end

  def update
    return head :forbidden unless policy(@book).update?

    render plain: "handler-ran"
  end

  def destroy
    authorize @book
    render plain: "handler-ran"
  end

  def publish
    authorize @book, :release?
    render plain: "handler-ran"
  end

  private

  def load_book
    @book = Book.find(params[:id])
  end
end
